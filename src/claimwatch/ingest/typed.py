"""Writes the typed cells of Parquet and workbooks as text, so that one set of rules reads every format."""

import re
from datetime import datetime, time
from decimal import Decimal

from claimwatch.errors import Blocked
from claimwatch.ingest.layout import Header, Layout
from claimwatch.sources.declaration import Code

# From here on a float, and so a spreadsheet, has lost digits.
EXACT_BELOW = 1e15


def icd_columns(layout: Layout, header: Header) -> dict[int, str]:
    """The headers of the columns with ICD codes, by place."""
    coded = (column for column in layout.table.columns if isinstance(column.kind, Code) and column.kind.dot_after)
    return {header.places[name]: name for column in coded for name in column.headers if name in header.places}


def as_text(value: object, icd_column: str | None = None) -> str | None:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if not isinstance(value, int | float | Decimal):
        return None if value is None else str(value)
    if value != value:
        return None
    if not isinstance(value, Decimal) and not -EXACT_BELOW < value < EXACT_BELOW:
        return f"{value:E}"
    if value == int(value):
        return str(int(value))
    if icd_column:
        raise Blocked(f"{icd_column} holds codes stored as numbers, which lose their zeros. Store the column as text")
    # A fourth decimal keeps 1.234 from reading as thousands.
    return re.sub(r"(\.\d{3})$", r"\g<1>0", str(value))
