"""Streams the sheet of an .xlsx workbook that has the table's columns."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any
from xml.parsers import expat

import numpy as np
import openpyxl
import pyarrow as pa

from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.batch import Batch
from claimwatch.ingest.layout import TITLE_ROWS, Header, Layout
from claimwatch.ingest.parts import BLOCK_BYTES, Part, require_plain
from claimwatch.ingest.typed import as_text, icd_columns

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
# It warns of styles and cell values, neither of which belongs in a log.
warnings.filterwarnings("ignore", module="openpyxl")


def header(part: Part, layout: Layout) -> Header:
    with _opened(part) as book:
        return _candidates(book, layout)[0][2]


def batches(part: Part, layout: Layout) -> Iterator[Batch]:
    with _opened(part) as book:
        (sheet, index, found), *others = _candidates(book, layout)
        found.require_sound()
        if any(not other.missing for _, _, other in others):
            raise Blocked("several of its sheets have the table's columns. Name one as `sheet` in ingest.mappings")
        places, icd = list(dict.fromkeys(found.places.values())), icd_columns(layout, found)
        rows: list[list[str | None]] = []
        records = size = 0
        for number, row in enumerate(sheet.iter_rows(min_row=index + 2, max_col=len(found.names), values_only=True)):
            if number + index + 2 >= SHEET_ROWS:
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


def _candidates(book: openpyxl.Workbook, layout: Layout) -> list[tuple[Any, int, Header]]:
    """Each sheet with the index of its header row, the likeliest first."""
    found = []
    for sheet in book.worksheets:
        if layout.mapping.sheet in (None, sheet.title):
            sheet.reset_dimensions()  # some programs understate them, which would hide rows
            rows = islice(sheet.iter_rows(values_only=True), TITLE_ROWS)
            found.append((sheet, *layout.find_header([as_text(value) or "" for value in row] for row in rows)))
    if not found:
        raise Blocked(f"it has no sheet named {layout.mapping.sheet}")
    return sorted(found, key=lambda candidate: (bool(candidate[2].missing), -len(candidate[2].places)))


@contextmanager
def _opened(part: Part) -> Iterator[openpyxl.Workbook]:
    with part.open() as stream:
        try:
            _require_size(stream, part)
            _require_narrow_rows(stream)
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as book:
                yield book
        except Blocked:
            raise
        except Exception:  # openpyxl passes on whatever its parsers raise
            raise Blocked("it is not an .xlsx workbook, or is locked, cut off or damaged") from None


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


def _require_narrow_rows(stream: IO[bytes]) -> None:
    """openpyxl builds a whole row before it can be measured. Cells with only a style are no columns."""
    elements = values = 0

    def count(name: str, _: object) -> None:
        nonlocal elements, values
        tag = name.rpartition(":")[2]
        if tag == "row":
            elements = values = 0
        elements += tag == "c"
        values += tag in ("v", "is")
        if values > limits.COLUMNS or elements > SHEET_COLUMNS:
            raise Blocked(limits.MANY_COLUMNS)

    with zipfile.ZipFile(stream) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                parser = expat.ParserCreate()
                parser.StartElementHandler = count
                with archive.open(name) as sheet:
                    parser.ParseFile(sheet)
