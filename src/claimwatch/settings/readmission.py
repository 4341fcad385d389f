"""Settings of the readmission scorer."""

from typing import Literal

from pydantic import Field

from claimwatch.settings.section import Section

Classifier = Literal[
    "logistic", "forest", "xgboost", "network", "blend", "balanced_logistic", "balanced_forest", "balanced_xgboost"
]


class Readmission(Section):
    candidates: tuple[Classifier, ...] = ("logistic", "xgboost", "blend")
    """The short list that the monthly training fits beside the baseline, LACE."""
    calibration: Literal["best", "sigmoid", "isotonic"] = "best"
    """How scores become probabilities. The best is the one that held-out rows prefer."""
    capacity: float = Field(default=0.2, gt=0, le=1)
    """The share of discharges that the team can follow up. The threshold for `is_flagged` is set to fill it."""
    target_recall: float | None = Field(default=None, gt=0, le=1)
    """If given, the threshold is set to catch this share of readmissions, whatever the capacity."""
    training_admissions: int = Field(default=200_000, ge=1)
    """The members of a dated source are halved, by hash, until about this many admissions or fewer train."""
