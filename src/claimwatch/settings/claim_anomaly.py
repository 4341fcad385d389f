"""Settings of the claim_anomaly scorer."""

from typing import ClassVar, Literal

from pydantic import Field

from claimwatch.settings.section import Section

Detector = Literal["expectation", "pca_mahalanobis", "knn_distance", "knn_density", "lof", "ensemble"]


class ClaimAnomaly(Section):
    NOT_FOR_TRAINING: ClassVar = {"minimum_amount", "look_back_days"}

    detector: Detector = "expectation"
    """What gives the score. The default holds each part of a claim against the rest; the others find rare claims."""
    also_run: tuple[Detector, ...] = ()
    """More detectors whose percentiles are published beside the score. They set no flag."""
    flag_percentile: float = Field(default=99, gt=0, lt=100)
    """A claim is flagged above this percentile of the training scores for its care setting."""
    training_claims: int = Field(default=100_000, ge=1000)
    """About the most claims of one care setting that a model is trained on; they are chosen by hash."""
    explained_variance: float = Field(default=0.95, gt=0, le=1)
    """The reference detectors keep the principal components that explain this share of the variance."""
    neighbours: int = Field(default=20, ge=1)
    """How many neighbours knn_distance, knn_density and lof look at."""
    minimum_amount: float = Field(default=25, ge=0)
    """The queue leaves out flags with fewer dollars at stake."""
    look_back_days: int = Field(default=1095, ge=1, le=36_500)
    """The queue leaves out claims whose service began more than this many days before the as-of date."""
