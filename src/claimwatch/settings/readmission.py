"""Settings of the readmission scorer."""

from claimwatch.settings.section import Section


class Readmission(Section):
    candidates: tuple[str, ...] = ("xgboost",)
    """The short list that the monthly training fits beside the baseline."""
