"""Streams the sheet of an .xlsx workbook that has the table's columns."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa

from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.batch import Batch
from claimwatch.ingest.layout import TITLE_ROWS, Header, Layout
from claimwatch.ingest.parts import BLOCK_BYTES, Part, require_plain
from claimwatch.ingest.sheets import SHEET_ROWS, Sheet, readable, sheets_in
from claimwatch.ingest.typed import as_text, icd_columns


def header(part: Part, layout: Layout) -> Header:
    with _opened(part) as sheets:
        return _candidates(sheets, layout)[0][2]


def batches(part: Part, layout: Layout) -> Iterator[Batch]:
    with _opened(part) as sheets:
        (sheet, index, found), *others = _candidates(sheets, layout)
        found.require_sound()
        if any(not other.missing for _, _, other in others):
            raise Blocked("several of its sheets have the table's columns. Name one as `sheet` in ingest.mappings")
        places, icd = list(dict.fromkeys(found.places.values())), icd_columns(layout, found)
        rows: list[list[str | None]] = []
        records = size = 0
        for number, cells in islice(enumerate(sheet.rows(), 1), index + 1, None):
            row = (cells + [None] * len(found.names))[: len(found.names)]
            if number == SHEET_ROWS:
                raise Blocked("its sheet is full to the last row, so it has probably lost rows. Export it as CSV")
            if not records and not rows and layout.continues_header(row):
                continue
            if any(value is not None and str(value).strip() for value in row):
                rows.append([as_text(row[place], icd.get(place)) for place in places])
                size += sum(len(text or "") + 8 for text in rows[-1])
            if size > BLOCK_BYTES:
                yield _batch(found, places, rows, records)
                rows, records, size = [], records + len(rows), 0
        yield _batch(found, places, rows, records)


def _batch(found: Header, places: list[int], rows: list[list[str | None]], before: int) -> Batch:
    cells = {place: pa.array([row[at] for row in rows], pa.string()) for at, place in enumerate(places)}
    return Batch(found, np.arange(before + 1, before + len(rows) + 1), cells)


def _candidates(sheets: list[Sheet], layout: Layout) -> list[tuple[Sheet, int, Header]]:
    """Each sheet with the index of its header row, the likeliest first."""
    found = []
    for sheet in sheets:
        if layout.mapping.sheet in (None, sheet.title):
            rows = islice(sheet.rows(), TITLE_ROWS)
            found.append((sheet, *layout.find_header([as_text(value) or "" for value in row] for row in rows)))
    if not found:
        raise Blocked(f"it has no sheet named {layout.mapping.sheet}")
    return sorted(found, key=lambda candidate: (bool(candidate[2].missing), -len(candidate[2].places)))


@contextmanager
def _opened(part: Part) -> Iterator[list[Sheet]]:
    with part.open() as stream, readable():
        _require_size(stream, part)
        yield sheets_in(stream)


def _require_size(stream: IO[bytes], part: Part) -> None:
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
    part.require_size(sum(member.file_size for member in members))
    for member in members:
        require_plain(member, part.max_unpacked_gb)
    held = sum(member.file_size for member in members if not member.filename.startswith("xl/worksheets/"))
    if held > limits.WORKBOOK_TEXT_BYTES:
        raise Blocked(
            f"its texts take more than {limits.WORKBOOK_TEXT_BYTES // limits.MB} MB, the limit. Save it as CSV"
        )
