"""Decides the as-of date. Nothing below the command line and the DAGs reads the clock for a result."""

from datetime import date, datetime

from claimwatch.errors import UsageError
from claimwatch.settings import Settings


def as_of_date(wanted: date | datetime | None, settings: Settings) -> date:
    """A date as it is; a logical date in the configured time zone; with neither, today there."""
    today = datetime.now(settings.time_zone).date()
    if isinstance(wanted, datetime):
        wanted = wanted.astimezone(settings.time_zone).date()
    if wanted and wanted > today:
        raise UsageError(f"The as-of date {wanted} is in the future; today is {today} in {settings.time_zone}.")
    return wanted or today
