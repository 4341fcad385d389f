"""Settings of the hospital_days scorer."""

from typing import Literal

from claimwatch.settings.member_scorer import MemberScorer

Name = Literal["xgboost", "linear", "network", "blend", "reference"]


class HospitalDays(MemberScorer):
    candidates: tuple[Name, ...] = ("xgboost", "linear", "blend")
    """The short list that the monthly training fits beside the baseline."""
