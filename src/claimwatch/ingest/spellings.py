"""For each kind of column, the usual spelling of a cell, and how any other is turned into it or refused."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from claimwatch.ingest import limits
from claimwatch.ingest.dates import CLOCK, moment, month
from claimwatch.ingest.format_inference import BadCell, InferredFormat
from claimwatch.ingest.normalise import bare, plain
from claimwatch.ingest.numbers import number
from claimwatch.ingest.placeholders import NO_DAY, is_placeholder
from claimwatch.sources.declaration import (
    Choice,
    Code,
    Column,
    Date,
    Denial,
    Drg,
    Id,
    Integer,
    Money,
    Ndc,
    Text,
    Timestamp,
)

# 29 February, and the years that have a placeholder, take the slow way.
MONTH_AND_DAY = r"-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
YEARS = range(1800, 2300)
SCIENTIFIC = re.compile(r"\d([.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
THOUSANDS = re.compile(r"[1-9]\d?\d?((,\d{3})+|( \d{3})+|(\.\d{3}){2,})")
DASHES = re.compile("[\u2010-\u2015]")
SHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?]|#+)")
DRG_WITH_SEVERITY = re.compile(r"(\d{1,3})(?: ?- ?([0-4])|\.([1-4])0*)")
HYPHENATED_NDC = re.compile(r"(\d{4,5})[- ]\*?(\d{3,4})[- ]\*?(\d\d?)")
RANGE_AS_DATE = re.compile(r"\d+-[a-z]{3}(-\d+)?|[a-z]{3}-\d+|\d+[/.]\d+[/.]\d+|\d{4}-\d\d-\d\d.*|\d{5}", re.IGNORECASE)


def usual(column: Column) -> str:
    """A pattern for the cells that can be stored as they are, the words for a blank aside."""
    match column.kind:
        case Text():
            return r"\w([ -~]*[!-~])?"
        case Id():
            return rf"[\w-]{{1,{limits.ID_LENGTH}}}"
        case Code(pad_to=width) if width:
            return rf"[A-Z0-9]{{{width},16}}"
        case Code(dot_after=2):
            return r"[A-Z0-9]{3,4}|[A-Z0-9]{7}"
        case Code():
            return r"[A-Z0-9]{3,16}"
        case Money():
            return r"-?0{0,20}\d{1,9}(\.\d\d?)?"
        case Date():
            return r"(190[1-9]|19[1-9]\d|20[0-6]\d)" + MONTH_AND_DAY
        case Timestamp():
            return r"(190[1-9]|19[1-9]\d|2[0-2]\d\d)" + MONTH_AND_DAY + r"( ([01]\d|2[0-3]):[0-5]\d:[0-5]\d)?"
    return ""


def respell(cell: str, column: Column, header: str, inferred: InferredFormat) -> str | None:
    """The usual spelling of a cell, or None for a blank. Raises BadCell."""
    kind = column.kind
    text = bare(unicodedata.normalize("NFKC", cell))
    if not text or isinstance(kind, Text):
        return DASHES.sub("-", text) or None
    if isinstance(kind, Id | Date) and THOUSANDS.fullmatch(text):
        text = re.sub(r"\D", "", text)
    if SHEET_ERROR.fullmatch(text):
        raise BadCell("a spreadsheet's error value")
    match kind:
        case Id():
            return _id(text)
        case Drg() if drg := DRG_WITH_SEVERITY.fullmatch(DASHES.sub("-", text)):
            return f"{drg[1]:0>3}-{drg[2] or drg[3]}"
        case Ndc() if ndc := HYPHENATED_NDC.fullmatch(DASHES.sub("-", text)):
            return f"{ndc[1]:0>5}{ndc[2]:0>4}{ndc[3]:0>2}"
        case Denial() if len(text) == 1:
            return text.upper()
        case Code():
            return _code(text.upper(), kind, header, inferred)
        case Choice():
            return _choice(text, kind)
        case Integer():
            cause = f"not a whole number from {kind.low} to {kind.high}"
            value = number(text, header, inferred, cause)
            if not kind.low <= value <= kind.high or value != int(value):
                raise BadCell(cause)
            return str(int(value))
        case Money():
            value = number(text, header, inferred, "not an amount")
            if abs(value) >= 10**9:
                raise BadCell("an amount of a billion or more")
            return str(value.quantize(Decimal("0.01"), ROUND_HALF_UP))
        case Date() | Timestamp():
            return _moment(text, column, header, inferred)


def _id(text: str) -> str:
    if SCIENTIFIC.fullmatch(text):
        raise BadCell("an id that a spreadsheet turned into a number in scientific notation")
    if re.fullmatch(r"[1-9]\d?\d?\.\d{3}", text):
        raise BadCell("an id that a spreadsheet wrote with a thousands point")
    if len(text) > limits.ID_LENGTH or not text.isprintable():
        raise BadCell(f"not an id of at most {limits.ID_LENGTH} characters on one line")
    # A column of numbers with a blank in it comes out of pandas as 12.0.
    return text.removesuffix(".0") if text.removesuffix(".0").isdigit() else text


def _code(text: str, kind: Code, header: str, inferred: InferredFormat) -> str:
    if SCIENTIFIC.fullmatch(text):
        raise BadCell("a code that a spreadsheet turned into a number in scientific notation")
    head, dot, tail = text.partition(".")
    code = head if kind.pad_to and not tail.strip("0") else text if kind.pad_to else text.replace(".", "")
    if not re.fullmatch(r"[A-Z0-9]{1,16}", code):
        raise BadCell("not a code")
    if kind.dot_after and head.isdigit():
        # ICD-9 codes have three to five digits, and ICD-10 procedures seven.
        if (len(head) < kind.dot_after) if dot else len(code) in (2, *((5, 6) if kind.dot_after == 2 else ())):
            inferred.zeros[header].lost.add(text)
            raise BadCell("a code that has lost its leading zeros")
        if dot and len(head) > kind.dot_after:
            raise BadCell("a code with its dot in the wrong place")
    return code.zfill(kind.pad_to) if code.isdigit() else code


def _choice(text: str, kind: Choice) -> str:
    if value := _meanings(kind).get(plain(text)):
        return value
    if RANGE_AS_DATE.fullmatch(text) and any(re.fullmatch(r"\d+-\d+", value) for value in kind.values):
        raise BadCell("a range that a spreadsheet turned into a date")
    listed = f" ({', '.join(kind.values)})" if len(kind.values) <= 5 else ""
    raise BadCell(f"not one of the column's values{listed}")


@cache
def _meanings(kind: Choice) -> dict[str, str]:
    return {plain(value): value for value in kind.values} | {plain(alias): value for alias, value in kind.aliases}


def _moment(text: str, column: Column, header: str, inferred: InferredFormat) -> str | None:
    if NO_DAY.fullmatch(CLOCK.sub("", f" {text.upper()}").strip()):
        return None
    kind = column.kind
    of = kind.of if isinstance(kind, Date) else None
    value = month(text, inferred, is_end=of == "end") if of in ("start", "end") else None
    value = value or moment(text, header, inferred, is_birth=of == "birth")
    if is_placeholder(value.date(), column):
        return None
    if value.year not in YEARS:
        raise BadCell(f"not a date from {YEARS[0]} to {YEARS[-1]}")
    return value.date().isoformat() if isinstance(kind, Date) else value.isoformat(" ", "seconds")
