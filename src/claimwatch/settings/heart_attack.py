"""Settings of the heart_attack scorer."""

from pydantic import Field

from claimwatch.settings.section import Section


class HeartAttack(Section):
    candidates: tuple[str, ...] = ("logistic",)
    """The short list that the monthly training fits beside the baseline."""
    training_members: int = Field(default=100_000, ge=1)
    """The most members to train on, drawn by hash. Every member is scored."""
