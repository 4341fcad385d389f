"""Writes worklists as an Excel workbook, in which text stays text.

openpyxl makes the workbook with its headers. Arrow then writes the rows' XML a column at a time, which is some ten
times as fast as a cell at a time.
"""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from claimwatch.errors import UsageError
from claimwatch.ingest.sheets import SHEET_ROWS
from claimwatch.reporting.reviews import DECISIONS
from claimwatch.warehouse.copy import Spool

MOST_SHEET_ROWS = SHEET_ROWS - 1
MOST_CELL_CHARACTERS = 32_767
ZIP64_ROWS = 250_000  # more could unpack to 2 GB
EDITED = ("decision", "decision_amount", "decision_note", "decided_by")
IDS = ("claim_id", "stay_id", "member_id", "provider_id")
FIRST = ("source", "scorer", "rank", "position", *IDS, *EDITED, "score", "amount_at_stake", "reasons")
WIDTHS = {"reasons": 70, "decision_note": 30, "rank": 8, "score": 10}
TEXT, DATE, MOMENT = "@", "yyyy-mm-dd", "yyyy-mm-dd h:mm:ss"
NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
DAY_OF_1970 = 25_569


def write_workbook(sheets: Mapping[str, Spool], path: Path) -> None:
    for name, rows in sheets.items():
        if rows.count > MOST_SHEET_ROWS:
            raise UsageError(f"{name} has {rows.count:,} rows, more than a sheet holds. Use --flagged or --top.")
    book, empty = openpyxl.Workbook(write_only=True), io.BytesIO()
    styles = [_add_header(book.create_sheet(name), rows) for name, rows in sheets.items()]
    book.save(empty)
    to_fill = {sheet.path[1:]: (sheets[sheet.title], own) for sheet, own in zip(book, styles, strict=True)}
    with ZipFile(empty) as parts, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name in parts.namelist():
            if name in to_fill:
                _fill(archive, name, parts.read(name), *to_fill[name])
            else:
                archive.writestr(name, parts.read(name))


def _add_header(sheet: Any, rows: Spool) -> dict[str, int]:
    """Gives the style of each column, in the sheet's order."""
    schema, last_row = rows.batches.schema, rows.count + 1
    names = schema.names
    if "review_key" in names:  # which holds the version
        rest = [name for name in names if name not in (*FIRST, "claim_version")]
        names = [name for name in FIRST if name in names] + rest
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(names))}{last_row}"
    styles = {}
    for number, name in enumerate(names, 1):
        letter = get_column_letter(number)
        column = sheet.column_dimensions[letter]
        column.width = WIDTHS.get(name, max(len(name) + 4, 18))
        column.number_format = _format(schema.field(name))
        styles[name] = column.style_id
        if name == "decision":
            choices = DataValidation("list", formula1=f'"{",".join(DECISIONS)}"', allow_blank=True)
            choices.add(f"{letter}2:{letter}{max(last_row, 2)}")
            sheet.data_validations.append(choices)
    header = [WriteOnlyCell(sheet, name) for name in names]
    for cell in header:
        cell.font = Font(bold=True)
        cell.fill = PatternFill("solid", fgColor="FFF2CC" if cell.value in EDITED else "E3E7ED")
    sheet.append(header)
    return styles


def _format(field: pa.Field) -> str:
    if pa.types.is_temporal(field.type):
        return DATE if pa.types.is_date(field.type) else MOMENT
    # Excel would round the 19 digits of a key.
    return TEXT if pa.types.is_large_string(field.type) or field.name == "claim_key" else "General"


def _fill(archive: ZipFile, name: str, empty: bytes, rows: Spool, styles: dict[str, int]) -> None:
    head, end, tail = empty.partition(b"</sheetData>")
    with archive.open(name, "w", force_zip64=rows.count > ZIP64_ROWS) as part:
        part.write(head)
        first = 2
        for batch in rows.batches:
            numbers = pa.array(np.arange(first, first := first + len(batch))).cast(pa.string())
            cells = (
                _joined(f'<c r="{get_column_letter(place)}', numbers, f'" s="{style}"', _values(batch, column), "</c>")
                for place, (column, style) in enumerate(styles.items(), 1)
            )
            lines = _joined('<row r="', numbers, '">', *(cell.fill_null("") for cell in cells), "</row>")
            part.write("".join(lines.to_pylist()).encode())
        part.write(end + tail)


def _values(batch: pa.RecordBatch, name: str) -> pa.Array:
    """Each cell's XML, from its type on; null for a blank."""
    values = batch[name]
    if _format(batch.schema.field(name)) == TEXT:
        text = pc.utf8_slice_codeunits(values.cast(pa.string()), 0, MOST_CELL_CHARACTERS)
        text = pc.replace_substring_regex(text, NOT_XML, " ")
        for character, escape in ESCAPES.items():
            text = pc.replace_substring(text, character, escape)
        return _joined(' t="inlineStr"><is><t xml:space="preserve">', text, "</t></is>")
    if pa.types.is_boolean(values.type):
        return pc.if_else(values, ' t="b"><v>1</v>', ' t="b"><v>0</v>')
    if pa.types.is_temporal(values.type):
        seconds = values.cast(pa.timestamp("s"), safe=False).cast(pa.int64())
        values = pc.add(pc.divide(seconds, 86_400.0), DAY_OF_1970)
    return _joined("><v>", pc.if_else(pc.is_finite(values), values, None).cast(pa.string()), "</v>")


def _joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
