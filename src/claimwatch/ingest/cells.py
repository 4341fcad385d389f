"""Turns text cells into typed values. A cell that cannot be read gets a cause, never a null."""

from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.ingest.reading import plain
from claimwatch.sources.declaration import Choice, Code, Date, Id, Integer, Kind, Money, Text, Timestamp

NO_TEXT = pa.scalar(None, pa.string())


def parse(kind: Kind, cells: pa.Array, delivered_on: date | None) -> tuple[pa.Array, pa.Array | None]:
    """The values, and the cause for each bad cell if there is any."""
    if isinstance(kind, Id | Text):
        return _parse(kind, cells, delivered_on)
    # Most columns repeat a few values, so each distinct one is parsed once.
    encoded = cells.dictionary_encode()
    values, causes = _parse(kind, encoded.dictionary, delivered_on)
    return values.take(encoded.indices), None if causes is None else causes.take(encoded.indices)


def _parse(kind: Kind, cells: pa.Array, delivered_on: date | None) -> tuple[pa.Array, pa.Array | None]:
    text = pc.ascii_trim_whitespace(cells)
    text = pc.if_else(pc.equal(text, ""), NO_TEXT, text)
    values, cause = _convert(kind, text)
    if values.null_count == text.null_count and not isinstance(kind, Date):
        return values, None
    causes = pc.if_else(pc.and_(text.is_valid(), values.is_null()), cause, NO_TEXT)
    if isinstance(kind, Date) and kind.is_service and delivered_on:
        late = pc.greater(values, delivered_on).fill_null(False)
        causes = pc.if_else(late, "a date of service after the date of its delivery", causes)
    return values, None if causes.null_count == len(causes) else causes


def _convert(kind: Kind, text: pa.Array) -> tuple[pa.Array, str]:
    match kind:
        case Text():
            return pc.replace_substring(text, "\0", ""), ""
        case Id():
            ruined = pc.match_substring_regex(text, r"^\d(\.\d+)?[eE]\+\d+$|\x00")
            return pc.if_else(ruined, NO_TEXT, text), "an id that a spreadsheet turned into a number"
        case Code():
            code = _matching(pc.ascii_upper(pc.replace_substring(text, ".", "")), r"[A-Z0-9]+")
            return pc.utf8_lpad(code, kind.pad_to, "0"), "not a code"
        case Choice():
            spellings = {plain(value): value for value in kind.values}
            chosen = [cell and spellings.get(plain(cell)) for cell in text.to_pylist()]
            return pa.array(chosen, pa.string()), "not one of the column's values"
        case Integer():
            number = _matching(text, r"-?\d{1,10}(\.0*)?").cast(pa.float64()).cast(pa.int64())
            inside = pc.and_(pc.greater_equal(number, kind.low), pc.less_equal(number, kind.high))
            return pc.if_else(inside, number, None), f"not a whole number from {kind.low} to {kind.high}"
        case Money():
            amount = _matching(text, r"-?\d{1,10}(\.\d*)?").cast(pa.float64())
            return amount.cast(pa.decimal128(14, 2)), "not an amount"
        case Date():
            return _moments(text).cast(pa.date32()), "not a date"
        case Timestamp():
            return _moments(text), "not a date and time"


def _matching(text: pa.Array, pattern: str) -> pa.Array:
    return pc.if_else(pc.match_substring_regex(text, f"^({pattern})$"), text, NO_TEXT)


def _moments(text: pa.Array) -> pa.Array:
    whole = _matching(text, r"\d{8}|\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")
    return pa.array(pd.to_datetime(whole.to_pandas(), format="ISO8601", errors="coerce").dt.as_unit("s"))
