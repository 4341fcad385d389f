"""Streams records of fixed width. One of another length has lost or gained characters, and blocks its file."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.errors import Blocked
from claimwatch.ingest import delimited, limits
from claimwatch.ingest.batch import Batch
from claimwatch.ingest.cells import NO_TEXT
from claimwatch.ingest.layout import Header, Layout
from claimwatch.ingest.parts import Part
from claimwatch.sources.declaration import RECORD_LENGTH

SUFFIXES = ("", "txt", "dat")
SPACE, NEWLINE = b" \n"


def applies(part: Part, layout: Layout) -> bool:
    """A table of fixed width may also come as delimited text, which has a header."""
    return bool(layout.table.fields) and part.suffix in SUFFIXES and not delimited.header(part, layout).places


def batches(part: Part, layout: Layout) -> Iterator[Batch]:
    widths = [width for _, width in layout.table.fields]
    ends = list(accumulate(widths))
    length = count = 0
    for block in _whole_lines(part):
        if layout.table.is_ragged:
            block = b"".join(line[: ends[-1]].ljust(ends[-1]) + b"\n" for line in block.splitlines())
        if not length:
            length = _usual_length(block)
            header = _header(layout, ends, length)
        records = _records(block, length, count)
        cells = {at: _cells(records[:, ends[at] - widths[at] : ends[at]]) for at in header.places.values()}
        yield Batch(header, np.arange(count + 1, count + len(records) + 1), cells)
        count += len(records)


def _whole_lines(part: Part) -> Iterator[bytes]:
    with closing(part.blocks()) as blocks:  # type: ignore[type-var]
        pending = b""
        for block in blocks:
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1
            lines, pending = (pending + block[:end], block[end:]) if end else (b"", pending + block)
            if len(pending) > limits.LINE_BYTES:
                raise Blocked(limits.LONG_LINE)
            if lines and not lines.isspace():
                yield lines.removeprefix(codecs.BOM_UTF8)
        if last := pending.rstrip(b"\0\x1a") if pending.strip(delimited.PADDING) else b"":
            yield last.removeprefix(codecs.BOM_UTF8)


def _usual_length(block: bytes) -> int:
    lines = [line for line in block.lstrip(b"\r\n")[: delimited.HEAD_BYTES].splitlines() if line.strip()] or [block]
    lengths = Counter(map(len, filter(bytes.isascii, lines))) or Counter(len(_characters(line)) for line in lines)
    return lengths.most_common(1)[0][0]


def _header(layout: Layout, ends: list[int], length: int) -> Header:
    """Each version of a layout adds fields at the end, so records may be longer, or shorter by whole fields."""
    found = layout.header([name for name, _ in layout.table.fields])
    whole = layout.header([name for name, end in zip(found.names, ends, strict=True) if end <= length])
    if whole.missing or (length < ends[-1] and length not in ends):
        raise Blocked(f"its record length is {length}, which no version of its layout has; the newest has {ends[-1]}")
    return replace(found, places=whole.places, implied={RECORD_LENGTH: str(length)})


def _records(block: bytes, length: int, before: int) -> np.ndarray:
    """A row of bytes for each record."""
    ending = b"\r\n" if block.endswith(b"\r\n") else b"\n"
    rows, rest = divmod(len(block), length + len(ending))
    if not rest and block.isascii() and block.count(NEWLINE) == rows:
        records = np.frombuffer(block, np.uint8).reshape(rows, -1)
        if (records[:, length:] == list(ending)).all() and (records[:, :length].max(axis=1) > SPACE).all():
            return records
    # Writers differ in whether a field's width counts bytes or characters.
    lines = [line for line in block.splitlines() if line.strip(delimited.PADDING)]
    lines = [re.sub(rb"[\x80-\xff]", b"?", line) if len(line) == length else _characters(line) for line in lines]
    for record, line in enumerate(lines, before + 1):
        if len(line) != length:
            raise Blocked(f"its record length is {length}, but record {record:,} has {len(line):,} characters")
    return np.frombuffer(b"".join(lines), np.uint8).reshape(-1, length)


def _characters(line: bytes) -> bytes:
    return line.decode(errors="replace").encode("ascii", "replace")


def _cells(field: np.ndarray) -> pa.Array:
    rows, width = field.shape
    data = np.ascontiguousarray(field.view(f"V{width}")).view(np.uint8)
    if not rows or data.max() <= SPACE:
        return pa.nulls(rows, pa.string())
    offsets = np.arange(0, (rows + 1) * width, width, dtype=np.int32)
    cells = pa.StringArray.from_buffers(rows, pa.py_buffer(offsets), pa.py_buffer(data))
    if data.min() > SPACE:
        return cells
    cells = pc.ascii_trim_whitespace(cells)
    return pc.if_else(pc.equal(cells, ""), NO_TEXT, cells)
