"""Settings of the cost scorer."""

from typing import Literal

from claimwatch.settings.member_scorer import MemberScorer


class Cost(MemberScorer):
    candidates: tuple[Literal["xgboost", "linear", "blend"], ...] = ("blend",)
    """The short list that the monthly training fits beside the baselines, last year's cost and the HCC score."""
