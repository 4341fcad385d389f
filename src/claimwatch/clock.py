"""Decides the as-of date. Nothing below the command line and the DAGs reads the clock for a result."""

from datetime import date, datetime, time, timedelta, tzinfo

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


def first_date_picked(start: datetime, zone: tzinfo) -> date:
    """The date that a range starts on. A browser sends its own midnight as UTC, which lies nearest to that date's."""
    if start.utcoffset():
        return start.date()
    local = start.astimezone(zone)
    return local.date() if local.time() == time() else (start + timedelta(hours=12)).date()


def last_date_picked(end: datetime, zone: tzinfo) -> date:
    """The date that a range ends on, which a browser sends as the last minute of its own day."""
    if end.utcoffset():
        return end.date()
    if end.minute % 15 == 14:  # every zone's day ends a minute before some quarter of an hour
        midnight = end.replace(second=0, microsecond=0) + timedelta(minutes=1)
        return first_date_picked(midnight, zone) - timedelta(days=1)
    is_western_midnight = not end.minute and end.hour < 12
    return first_date_picked(end, zone) if is_western_midnight else end.astimezone(zone).date()
