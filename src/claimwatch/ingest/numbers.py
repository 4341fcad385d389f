"""Reads a number however it is written."""

import re
from decimal import Decimal

from claimwatch.ingest.format_inference import BadCell, InferredFormat

DOLLARS = re.compile(r"US\$|\$|USD", re.IGNORECASE)
SIGNED = re.compile(r"\((?P<brackets>.*)\)|-(?P<before>.*)|(?P<after>.*)-|\+?(?P<positive>.*)", re.DOTALL)
EXPONENT = r"([eE][-+]?\d\d?)?"
# For each decimal mark, the numbers that can be written with it. Thousands come in threes.
WRITTEN = {
    ".": re.compile(rf"(\d+|[1-9]\d?\d?([, ']\d{{3}})+)(\.\d*)?{EXPONENT}|\.\d+", re.ASCII),
    ",": re.compile(rf"(\d+|[1-9]\d?\d?([. ']\d{{3}})+)(,\d+)?{EXPONENT}", re.ASCII),
}


def number(text: str, column: str, inferred: InferredFormat, cause: str) -> Decimal:
    in_dollars = bool(DOLLARS.search(text))
    text = DOLLARS.sub("", text, count=1).replace("\N{MINUS SIGN}", "-").strip()
    if in_dollars and text == "-":  # zero, in a spreadsheet's accounting format
        return Decimal(0)
    signed = SIGNED.fullmatch(text)
    assert signed and signed.lastgroup
    digits = signed[signed.lastgroup].strip()
    marks = [mark for mark, pattern in WRITTEN.items() if len(digits) < 40 and pattern.fullmatch(digits)]
    if not marks:
        raise BadCell(cause)
    mark = marks[0]
    if len(marks) == 1:
        inferred.decimals.shown.add(mark)
    elif "." in digits or "," in digits:
        # With nothing against it, 1,234 is an American thousand. 1.234 is odd either way.
        mark = inferred.decimals.guess(column, needs_proof="." in digits)
    value = Decimal(re.sub(rf"[^\d{mark}eE+-]", "", digits).replace(",", "."))
    return value if signed.lastgroup == "positive" else -value
