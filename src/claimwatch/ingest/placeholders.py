"""The dates that databases, spreadsheets and statistics programs write where there is none."""

import re
from datetime import date, timedelta
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.sources.declaration import Column, Date, Table

# No day of any calendar: zeros, nines, an asterisk, and a spreadsheet's 0 January 1900.
NO_DAY = re.compile(r"[-0/. *]*|9{4}\W?99\W?99|99\W99\W9{4}|(0?1\W0?0|0?0\W(0?1|JAN))\W(19)?00|1900\W?01\W?00")
IMPOSSIBLE = re.compile(r"(0\d|1[0-7])\d\d-01-01|1111-11-11|(2[3-9]|[3-9]\d)\d\d-.*")
# MIMIC's shifted births can be these, and enrolment can start on one to mean always.
EARLY = re.compile(r"1800-01-01|1840-12-31|1858-11-17|1899-12-3[01]|1900-01-01")
LATE = re.compile(r"2079-06-06|2[01]99-12-31")
# Day zero of a Mac's spreadsheets, of SAS and Stata, and of Unix, east and west of Greenwich.
DAY_ZERO = pa.array([date(1904, 1, 1), date(1960, 1, 1), date(1970, 1, 1), date(1969, 12, 31)])
YEAR = timedelta(366)


def is_placeholder(day: date, column: Column) -> bool:
    """Whether a date is a blank in a column, whatever else its row holds."""
    text, is_date = day.isoformat(), isinstance(column.kind, Date)
    if EARLY.fullmatch(text):
        return column.kind == Date("service") or not column.needs_value
    return bool(IMPOSSIBLE.fullmatch(text) or (is_date and LATE.fullmatch(text)))


def without_day_zero(table: Table, values: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """The columns that hold a day zero, with a blank wherever the row's other dates rule it out.

    Nothing comes before a birth, and only the start of a span comes over a year before another date of its row.
    """
    dates = {c.name: c.kind.of for c in table.columns if isinstance(c.kind, Date) and c.name in values}
    is_zero = {name: pc.is_in(values[name], DAY_ZERO) for name in dates}
    mended = {}
    for name, of in dates.items():
        if of == "birth" or not is_zero[name].true_count:
            continue
        gaps = {other: pc.subtract(values[other], values[name]) for other in dates}
        signs = [pc.greater(gaps[other], timedelta(0)) for other in dates if dates[other] == "birth"]
        if of != "start":
            signs += [pc.and_not(pc.greater(gaps[other], YEAR), is_zero[other]) for other in dates]
        is_ruled_out = reduce(pc.or_kleene, signs, pa.scalar(False))
        mended[name] = pc.if_else(pc.and_(is_zero[name], is_ruled_out).fill_null(False), None, values[name])
    return mended
