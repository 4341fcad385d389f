"""Streams delimited text. Arrow parses each block; only a block that is not plain CSV is mended first."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.batch import Batch, MalformedRow
from claimwatch.ingest.layout import TITLE_ROWS, Header, Layout
from claimwatch.ingest.parts import Part
from claimwatch.sources.declaration import Text

SEPARATORS = ",;\t|"
PHYSICAL_LINE = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|\Z)")
PADDING = b" \t\0\x1a"
HEAD_BYTES = 1 << 18
SAMPLE_BYTES = 1 << 16
MORE_CELLS = "more cells than the header"
FEWER_CELLS = "fewer cells than the header"
OPEN_QUOTE = "a quote that is not closed"
WRONG_ENCODING = "it is not text in the encoding that ingest.encoding names"


def header(part: Part, layout: Layout) -> Header:
    with part.open() as stream:
        head = next(_as_utf8([stream.read(HEAD_BYTES)], layout.mapping.encoding), b"")
    return _find_header(head, layout)[0]


def batches(part: Part, layout: Layout) -> Iterator[Batch]:
    with closing(part.blocks()) as raw:  # type: ignore[type-var]
        blocks = _as_utf8(raw, layout.mapping.encoding)
        head = next(blocks, b"")
        if not head.strip():
            raise Blocked("it is empty")
        found, separator, start = _find_header(head, layout)
        found.require_sound()
        has_prose = Text(is_prose=True) in (column.kind for column in layout.table.columns)
        parser = Parser(_fitted(found, separator, head[start:]), separator, has_prose)
        pending, block = b"", head[start:]
        for following in chain(blocks, [None]):
            batch, pending = parser.take(pending + block, is_last=following is None)
            if len(pending) > limits.LINE_BYTES:
                raise Blocked(limits.LONG_LINE)
            yield batch
            block = following or b""


def _as_utf8(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """A byte that is not of the encoding stays as it is, and so blocks the file only in a column that is read."""
    try:
        for text in codecs.iterdecode(blocks, encoding, "surrogateescape"):
            yield text.encode(errors="surrogateescape")
    except UnicodeError:
        raise Blocked(WRONG_ENCODING) from None


def _find_header(head: bytes, layout: Layout) -> tuple[Header, bytes, int]:
    """The header, the separator that it uses, and where the data starts."""
    lines = head[:HEAD_BYTES].splitlines(keepends=True)[:TITLE_ROWS]
    texts = [line.decode("utf-8-sig", "replace")[: csv.field_size_limit()] for line in lines]
    rows = (
        next(csv.reader([text], delimiter=each, skipinitialspace=True), []) for text in texts for each in SEPARATORS
    )
    index, found = layout.find_header(rows)
    line, which = divmod(index, len(SEPARATORS))
    while line + 1 < len(texts) and layout.continues_header(texts[line + 1].split(SEPARATORS[which])):
        line += 1
    return found, SEPARATORS[which].encode(), sum(map(len, lines[: line + 1]))


def _fitted(found: Header, separator: bytes, data: bytes) -> Header:
    """Some programs end only the header with a separator, and some only the rows."""
    sample = data if len(data) <= SAMPLE_BYTES else data[: _line_end(data, SAMPLE_BYTES)]
    lines = [line.decode(errors="replace") for line in sample.splitlines()[:TITLE_ROWS] if line.strip()]
    rows = [next(csv.reader([line], delimiter=separator.decode(), skipinitialspace=True)) for line in lines]
    if rows and all(len(row) == len(found.names) + 1 and not row[-1] for row in rows):
        return replace(found, names=(*found.names, ""))
    if rows and not found.names[-1] and all(len(row) == len(found.names) - 1 for row in rows):
        return replace(found, names=found.names[:-1])
    return found


@dataclass
class Parser:
    header: Header
    separator: bytes
    has_prose: bool
    records: int = 0

    def __post_init__(self) -> None:
        between = re.escape(self.separator).replace(b"\\\t", b"\t")
        inside = rb'[^"]' if self.has_prose else rb'[^"\r\n]'
        plain = rb'(?:"(?:%s|"")*"|[^"\r\n%s]*)' % (inside, between)
        self.plain_csv = (rb"\A%s(?:[\r\n%s]%s)*\z" % (plain, between, plain)).decode()
        # A quote counts only at the start of a cell, though padding may come before it.
        quoted, bare = rb'"[^"]*(?:""[^"]*)*"', rb'(?! *")[^\r\n%s]*' % between
        self.cell = re.compile(rb"%s(?: *(%s) *|(%s))" % (between, quoted, bare))
        cell = rb"(?: *%s *|%s)" % (quoted, bare)
        self.record = re.compile(rb"(%s(?:%s%s){0,%d})(?:\r\n?|\n|\Z)" % (cell, between, cell, limits.COLUMNS))
        self.blanks = re.compile(rb"[\r\n%s%s]*" % (PADDING, between))

    def take(self, data: bytes, *, is_last: bool) -> tuple[Batch, bytes]:
        """The whole records at the start of some bytes, and the bytes left over."""
        end = len(data) if is_last else self._record_end(data)
        cells = self._parse_plain(data[:end]) if end else None
        malformed: list[MalformedRow] = []
        if cells is None:
            mended, malformed, end = self._mend(data if is_last else data[: _line_end(data, len(data))], is_last)
            cells = self._parse(mended)
        first = self.records + 1
        self.records += len(next(iter(cells.values()))) + len(malformed)
        records = np.delete(np.arange(first, self.records + 1), [row.record - first for row in malformed])
        lacks_line_end = is_last and data.rstrip(PADDING)[-1:] not in b"\r\n"
        return Batch(self.header, records, _as_text(cells), malformed, lacks_line_end), data[end:]

    def _record_end(self, data: bytes) -> int:
        """The last line end outside quotes, if the data is plain CSV."""
        end = _line_end(data, len(data))
        quotes = data.count(b'"', 0, end) if self.has_prose else 0
        while end and quotes % 2:
            earlier = _line_end(data, data.rfind(b'"', 0, end))
            quotes -= data.count(b'"', earlier, end)
            end = earlier
        return end

    def _parse_plain(self, data: bytes) -> dict[int, pa.Array] | None:
        # Arrow forgives a stray quote, and lets it swallow the rows that follow.
        if b'"' in data and not pc.match_substring_regex(pa.scalar(data), self.plain_csv).as_py():
            return None
        try:
            cells = self._parse(data)
        except pa.ArrowInvalid:
            return None
        first = next(iter(cells.values())).view(pa.string())
        may_have_blank_rows = first.null_count or pc.any(pc.ascii_is_space(first)).as_py()
        return None if may_have_blank_rows else cells

    def _parse(self, data: bytes) -> dict[int, pa.Array]:
        used = {str(place): pa.binary() for place in self.header.places.values()}
        table = arrow_csv.read_csv(
            pa.BufferReader(data or b"\n"),
            arrow_csv.ReadOptions(
                column_names=[str(place) for place in range(len(self.header.names))],
                block_size=len(data) + 16,
                use_threads=False,
            ),
            arrow_csv.ParseOptions(delimiter=self.separator.decode(), newlines_in_values=True),
            arrow_csv.ConvertOptions(
                include_columns=list(used), column_types=used, null_values=[""], strings_can_be_null=True
            ),
        )
        return {int(name): _whole(table[name]) for name in used}

    def _mend(self, data: bytes, is_last: bool) -> tuple[bytes, list[MalformedRow], int]:
        """The sound records as plain CSV, the malformed ones, and how many bytes they took."""
        sound: list[bytes] = []
        malformed: list[MalformedRow] = []
        width, at = len(self.header.names), 0
        while at < len(data):
            line = PHYSICAL_LINE.match(data, at)
            assert line
            cells, end, cause = line[1].split(self.separator, limits.COLUMNS + 1), line.end(), ""
            if b'"' in line[1]:
                record = self.record.match(data, at)
                if record and not self._swallows_rows(record[1]):
                    cells, end = [quoted or bare for quoted, bare in self._cells(record[1])], record.end()
                elif not record and not is_last and len(data) - at < 2 * limits.CELL_BYTES:
                    break  # its end may be in the next block
                elif self.has_prose and not re.compile(b'"').search(data, end):
                    raise Blocked("it is cut off inside a quoted cell" if is_last else limits.LONG_CELL)
                else:
                    cause = OPEN_QUOTE
            at = end
            if not b"".join(cells).strip(PADDING + b'"'):
                # A spreadsheet can leave a million of them.
                at = _line_end(data, self.blanks.match(data, at).end(), at)  # type: ignore[union-attr]
                continue
            if cause or len(cells) != width:
                cause = cause or (MORE_CELLS if len(cells) > width else FEWER_CELLS)
                texts = [cell.decode(errors="replace").strip(' "') for cell in cells]
                malformed.append(MalformedRow(self.records + len(sound) + len(malformed) + 1, cause, texts))
                if len(malformed) > limits.HOPELESS_ROWS:
                    raise Blocked(f"more than {limits.HOPELESS_ROWS:,} of its rows have {cause}")
            else:
                sound.append(self.separator.join(cells))
        return b"\n".join(sound), malformed, at

    def _cells(self, record: bytes) -> list[tuple[bytes, bytes]]:
        return self.cell.findall(self.separator + record)

    def _swallows_rows(self, record: bytes) -> bool:
        """Two stray quotes make one cell of all the rows between them. Such a record has lines as wide as rows."""
        wide = (line.count(self.separator) >= len(self.header.names) - 1 for line in record.splitlines())
        return not self.has_prose and sum(wide) > 1


def _line_end(data: bytes, before: int, after: int = 0) -> int:
    """Where the last whole line between two places ends."""
    newline = max(data.rfind(b"\n", after, before), after - 1)
    return max(newline, data.rfind(b"\r", newline + 1, before)) + 1


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _as_text(cells: dict[int, pa.Array]) -> dict[int, pa.Array]:
    try:
        return {place: column.cast(pa.string()) for place, column in cells.items()}
    except pa.ArrowInvalid:
        raise Blocked(WRONG_ENCODING) from None
