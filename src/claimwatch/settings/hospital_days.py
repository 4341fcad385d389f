"""Settings of the hospital_days scorer."""

from claimwatch.settings.section import Section


class HospitalDays(Section):
    candidates: tuple[str, ...] = ("xgboost",)
    """The short list that the monthly training fits beside the baseline."""
