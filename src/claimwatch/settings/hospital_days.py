"""Settings of the hospital_days scorer."""

from pydantic import Field

from claimwatch.settings.section import Section


class HospitalDays(Section):
    candidates: tuple[str, ...] = ("xgboost",)
    """The short list that the monthly training fits beside the baseline."""
    training_members: int = Field(default=100_000, ge=1)
    """The most members of a dated source to train on, drawn by hash. Every member is scored."""
