"""Settings of the heart_attack scorer."""

from claimwatch.settings.section import Section


class HeartAttack(Section):
    candidates: tuple[str, ...] = ("forest",)
    """The short list that the monthly training fits beside the baseline."""
