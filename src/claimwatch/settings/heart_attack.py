"""Settings of the heart_attack scorer."""

from typing import Literal

from claimwatch.settings.member_scorer import MemberScorer

Name = Literal[
    "logistic", "forest", "xgboost", "network", "blend", "bucket_forests", "kmeans_forests", "spectral_forests"
]


class HeartAttack(MemberScorer):
    candidates: tuple[Name, ...] = ("blend", "forest")
    """The short list that the monthly training fits beside the baseline."""
