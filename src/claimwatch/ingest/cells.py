"""Turns a column of text into typed values. A cell that cannot be read gets a cause, never a null."""

import string
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, cached_property, lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from claimwatch import codes
from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.format_inference import BadCell, InferredFormat
from claimwatch.ingest.normalise import BLANK, bare, plain
from claimwatch.ingest.spellings import respell, usual
from claimwatch.sources.declaration import PROCEDURE, Code, Column, Date, Id, Integer, Money, Text, Timestamp

NO_TEXT = pa.scalar(None, pa.string())
TYPES = {Integer: pa.int32(), Money: pa.decimal128(14, 2), Date: pa.date32(), Timestamp: pa.timestamp("s")}
# Payers date a payment by the day on which its cheque will go out.
DAYS_AHEAD = {"service": 0, "payment": 90}
ID_BYTES = f"{string.ascii_letters}{string.digits}_-".encode()


@dataclass
class Parsed:
    """The cells of a column in their usual spelling. Bad ones are null."""

    spellings: pa.Array
    type: pa.DataType
    indices: pa.Array | None = None
    """For each cell, its place among the spellings, unless there is one for each cell."""
    causes: pa.Array | None = None
    """For each cell, why it is bad, if any is."""

    @cached_property
    def values(self) -> pa.Array:
        return self.each(self.spellings.cast(self.type))

    @property
    def texts(self) -> pa.Array:
        return self.values if self.type == pa.string() else self.each(self.spellings)

    def each(self, by_spelling: pa.Array) -> pa.Array:
        return by_spelling if self.indices is None else by_spelling.take(self.indices)


class Cells:
    """Reads one column of one file. Arrow takes the usual spellings, and Python each other one, once."""

    def __init__(
        self, column: Column, header: str, meanings: dict[str, str], inferred: InferredFormat, delivered_on: date | None
    ) -> None:
        self.column, self.header, self.inferred, self.delivered_on = column, header, inferred, delivered_on
        self.meanings = {plain(own): value for own, value in meanings.items()}
        self.usual = "" if meanings else usual(column)
        self.type = TYPES.get(type(column.kind), pa.string())
        self.respelled = self._respelled if isinstance(column.kind, Text) else lru_cache(1 << 12)(self._respelled)

    def parse(self, cells: pa.Array) -> Parsed:
        if cells.null_count == len(cells):
            if "" not in self.meanings:
                return Parsed(cells, self.type)
        elif cells.nbytes > limits.CELL_BYTES and pc.max(pc.binary_length(cells)).as_py() > limits.CELL_BYTES:
            raise Blocked(f"{limits.LONG_CELL}, in {self.header}")
        if "" in self.meanings:
            cells = cells.fill_null("")
        kind = self.column.kind
        if kind == Text(is_prose=True) or (isinstance(kind, Id) and self.usual and _are_plain_ids(cells)):
            return Parsed(_without_nul(cells), self.type)
        encoded = cells.dictionary_encode()
        texts, causes = self._usually_spelt(encoded.dictionary)
        causes = self._with_late_dates(texts, causes)
        self._note_format(texts, encoded.dictionary)
        if causes is not None:
            texts = pc.if_else(causes.is_valid(), NO_TEXT, texts)
            return Parsed(texts, self.type, encoded.indices, causes.take(encoded.indices))
        is_same = self.type == pa.string() and texts.equals(encoded.dictionary)
        return Parsed(cells, self.type) if is_same else Parsed(texts, self.type, encoded.indices)

    def _usually_spelt(self, distinct: pa.Array) -> tuple[pa.Array, pa.Array | None]:
        odd = pa.repeat(True, len(distinct))
        if self.usual:
            is_usual = pc.match_substring_regex(distinct, f"^({self.usual})$")
            odd = pc.or_(pc.invert(is_usual), pc.match_substring_regex(distinct, BLANK))
        if not odd.true_count:
            return distinct, None
        texts, causes = zip(*map(self.respelled, distinct.filter(odd).to_pylist()), strict=True)
        mended = pc.replace_with_mask(distinct, odd, pa.array(texts, pa.string()))
        if not any(causes):
            return mended, None
        return mended, pc.replace_with_mask(pa.nulls(len(distinct), pa.string()), odd, pa.array(causes, pa.string()))

    def _respelled(self, cell: str) -> tuple[str | None, str | None]:
        meant = self.meanings.get(plain(cell), self.meanings.get(bare(cell), cell)) if self.meanings else cell
        try:
            return respell(meant, self.column, self.header, self.inferred), None
        except BadCell as cause:
            return None, str(cause)

    def _with_late_dates(self, texts: pa.Array, causes: pa.Array | None) -> pa.Array | None:
        kind = self.column.kind
        if not isinstance(kind, Date) or kind.of not in DAYS_AHEAD:
            return causes
        # Somewhere it is tomorrow already.
        known_on, days = self.delivered_on or date.today() + timedelta(1), DAYS_AHEAD[kind.of]
        late = pc.greater(texts, (known_on + timedelta(days)).isoformat()).fill_null(False)
        if not late.true_count:
            return causes
        after = f"more than {days} days after" if days else "after"
        cause = f"a date of {kind.of} {after} {'the date of its delivery' if self.delivered_on else 'today'}"
        return pc.if_else(late, cause, NO_TEXT if causes is None else causes)

    def _note_format(self, texts: pa.Array, written: pa.Array) -> None:
        kind = self.column.kind
        if isinstance(kind, Money) and pc.match_substring_regex(written, r"^-?\d+\.\d\d?$").true_count:
            self.inferred.decimals.shown.add(".")
        if isinstance(kind, Code) and kind.dot_after:
            zeros = self.inferred.zeros[self.header]
            zeros.are_kept = zeros.are_kept or bool(pc.match_substring_regex(texts, r"^0\d+$").true_count)
            zeros.has_letters = zeros.has_letters or bool(pc.ascii_is_decimal(texts).false_count)
            if not zeros.are_kept:
                zeros.lost.update(written.filter(pc.is_in(written, _without_zeros(kind))).to_pylist())


@cache
def _without_zeros(kind: Code) -> pa.Array:
    return pa.array(codes.without_leading_zeros(procedures=kind == PROCEDURE), pa.string())


def _are_plain_ids(cells: pa.Array) -> bool:
    """Ids seldom repeat, so it is quicker to look at them all than to find the distinct ones."""
    lengths = pc.binary_length(cells)
    if pc.max(lengths).as_py() > limits.ID_LENGTH or _bytes(cells).translate(None, ID_BYTES):
        return False
    # Of these bytes, a blank is a short word or a date.
    alike = cells.filter(pc.or_(pc.less_equal(lengths, 4), pc.equal(lengths, len("YYYY-MM-DD"))))
    return not pc.match_substring_regex(alike.filter(pc.invert(pc.ascii_is_decimal(alike))), BLANK).true_count


def _without_nul(cells: pa.Array) -> pa.Array:
    return pc.replace_substring(cells, "\0", "") if b"\0" in _bytes(cells) else cells


def _bytes(cells: pa.Array) -> bytes:
    return cells.buffers()[2].to_pybytes()
