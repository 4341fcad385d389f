"""Settings of the cost scorer."""

from typing import Literal

from claimwatch.settings.member_scorer import MemberScorer


class Cost(MemberScorer):
    candidates: tuple[Literal["xgboost", "linear", "blend"], ...] = ("xgboost", "blend")
    """The short list that the monthly training fits beside the baseline, last year's cost."""
