"""Reads a date or a moment however it is written."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import datetime, time

from claimwatch.ingest.format_inference import DAY_FIRST, MONTH_FIRST, BadCell, InferredFormat

CLOCK = re.compile(
    r"[ T:](?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d)([.,]\d+)?)? ?(?P<half>[AP]M)? ?(Z|UTC|[+-]\d\d:?\d*)?$"
)
NAMED_MONTH = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %B %Y", "%B %d %Y", "%Y %B %d")
MONTHS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%Y %B")
NOT_A_DATE = "not a date"


def moment(text: str, column: str, inferred: InferredFormat, *, is_birth: bool = False) -> datetime:
    """The date and time of day as written; a time zone is not applied."""
    text = text.upper()
    clock = CLOCK.search(text)
    day = text[: clock.start()].rstrip(", ") if clock else text
    try:
        if inferred.date_format and not (is_birth and "%y" in inferred.date_format):
            with suppress(ValueError):
                return datetime.strptime(text, inferred.date_format)
            with suppress(ValueError):
                return datetime.combine(datetime.strptime(day, inferred.date_format), _time(clock))
        return datetime.combine(_day(day, column, inferred, is_birth), _time(clock))
    except ValueError:
        raise BadCell(NOT_A_DATE) from None


def month(text: str, inferred: InferredFormat, *, is_end: bool) -> datetime | None:
    """The first or last day of a month that is written alone, or None for any other text."""
    with suppress(ValueError):
        if datetime.strptime(text, inferred.date_format).strftime(inferred.date_format) == text:
            return None
    # As a number, 2024.10 has become 2024.1.
    if re.fullmatch(r"\d{4}\.\d", text):
        return None
    words = _words(re.sub(r"^((?:19|20|99)\d\d)(\d\d)(\.0+)?$", r"\1 \2", text.upper()))
    for pattern in MONTHS:
        with suppress(ValueError):
            first = datetime.strptime(words, pattern)
            return first.replace(day=monthrange(first.year, first.month)[1]) if is_end else first
    return None


def _words(text: str) -> str:
    return " ".join(re.findall(r"\d+|[^\W\d]+", text)).replace("SEPT ", "SEP ")


def _day(text: str, column: str, inferred: InferredFormat, is_birth: bool) -> datetime:
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0+)?", text) or re.fullmatch(r"(\d{4})\W(\d\d?)\W(\d\d?)", text):
        return datetime(int(found[1]), int(found[2]), int(found[3]))
    if found := re.fullmatch(r"(\d\d?)\W(\d\d?)\W(\d{4})", text):
        return _day_and_month(int(found[1]), int(found[2]), int(found[3]), column, inferred)
    if re.fullmatch(r"(\d{5}|1[0-4]\d{4})(\.\d+)?", text):
        raise BadCell("a date that a spreadsheet turned into a number")
    if re.fullmatch(r"\d\d?\W(\d\d?|[A-Z]{3})\W\d\d", text):
        raise BadCell("a year of two digits" + ("" if is_birth else ", which needs ingest.date_format"))
    for pattern in NAMED_MONTH:
        with suppress(ValueError):
            return datetime.strptime(_words(text), pattern)
    raise BadCell(NOT_A_DATE)


def _day_and_month(first: int, second: int, year: int, column: str, inferred: InferredFormat) -> datetime:
    order = inferred.order
    if max(first, second) > 12 and not order.is_set:
        day = datetime(year, min(first, second), max(first, second))
        order.shown.add(DAY_FIRST if first > 12 else MONTH_FIRST)
        return day
    is_day_first = first != second and order.guess(column) == DAY_FIRST
    return datetime(year, second, first) if is_day_first else datetime(year, first, second)


def _time(clock: re.Match[str] | None) -> time:
    if not clock:
        return time()
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] == "PM")
    return time(hour, int(clock["minute"]), int(clock["second"] or 0))
