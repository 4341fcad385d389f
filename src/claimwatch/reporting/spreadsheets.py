"""Writes worklists as CSV and Excel, and reads edited ones back. Text stays text in both directions."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

import openpyxl
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from pyarrow import csv as arrow_csv

from claimwatch.errors import UsageError
from claimwatch.reporting.reviews import DECISIONS

MOST_SHEET_ROWS = 1_048_575
# What a spreadsheet would run. Apostrophes count too, so that taking one off gives back the very text.
FORMULA_START = r"'*(?:[\t\r\n]|\s*[=+@-])"
EDITED = ("decision", "decision_amount", "decision_note", "decided_by")
FIRST = (
    "source",
    "scorer",
    "rank",
    "position",
    "claim_id",
    "stay_id",
    "member_id",
    "provider_id",
    *EDITED,
    "score",
    "amount_at_stake",
    "reasons",
)
WIDTHS = {"reasons": 70, "decision_note": 30, "rank": 8, "score": 10}


def write_csv(rows: pa.Table, path: Path | IO[bytes]) -> None:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    guarded = [
        pc.replace_substring_regex(column, f"^{FORMULA_START}", r"'\0") if _is_text(column.type) else column
        for column in rows.columns
    ]
    arrow_csv.write_csv(pa.table(guarded, rows.column_names), path, arrow_csv.WriteOptions(quoting_header="none"))


def write_workbook(sheets: Mapping[str, pa.Table], path: Path) -> None:
    for name, rows in sheets.items():
        if len(rows) > MOST_SHEET_ROWS:
            raise UsageError(f"{name} has {len(rows):,} rows, more than a sheet holds. Use --flagged or --top.")
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        if "review_key" in rows.column_names:
            # The key holds the version, whose 19 digits Excel would round.
            rest = [column for column in rows.column_names if column not in (*FIRST, "claim_version")]
            rows = rows.select([column for column in FIRST if column in rows.column_names] + rest)
        _fill(book.create_sheet(name), rows)
    book.save(path)


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Sequence[Any]]]]:
    """The name and the rows of each sheet. Rows are read as they are asked for, so do that `with readable(path)`."""
    if path.suffix.lower() == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            # Spreadsheets save with the separator of their locale, which stands beside the header of decisions.
            found = re.search(r"(?i)decision[ \"]*([,;\t])|([,;\t])[ \"]*decision", file.read(1 << 20))
            file.seek(0)
            records = csv.reader(file, delimiter=(found[1] or found[2]) if found else ",")
            yield path.name, (list(map(_unguarded, row)) if "'" in "".join(row) else row for row in records)
    elif path.suffix.lower() == ".xlsx":
        with path.open("rb") as binary:
            for sheet in openpyxl.load_workbook(binary, read_only=True, data_only=True):
                sheet.reset_dimensions()  # some programs record too few rows
                yield f"sheet {sheet.title}", sheet.iter_rows(values_only=True)
    else:
        raise UsageError(f"{path.name} is neither .xlsx nor .csv.")


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Say why the block cannot read the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise UsageError(f"{path.name} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from None
    except (BadZipFile, KeyError, csv.Error):
        raise UsageError(f"{path.name} is damaged, locked by a password, or not what its suffix says.") from None


def _unguarded(cell: str) -> str:
    return re.sub(f"^'(?={FORMULA_START})", "", cell)


def _fill(sheet: Any, rows: pa.Table) -> None:
    names, last_row = rows.column_names, len(rows) + 1
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(names))}{last_row}"
    for number, name in enumerate(names, 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = WIDTHS.get(name, max(len(name) + 4, 18))
        if name == "decision":
            choices = DataValidation("list", formula1=f'"{",".join(DECISIONS)}"', allow_blank=True)
            choices.add(f"{letter}2:{letter}{max(last_row, 2)}")
            sheet.data_validations.append(choices)
    header = [WriteOnlyCell(sheet, name) for name in names]
    for cell in header:
        cell.font = Font(bold=True)
        cell.fill = PatternFill("solid", fgColor="FFF2CC" if cell.value in EDITED else "E3E7ED")
    sheet.append(header)
    is_text = [_is_text(kind) for kind in rows.schema.types]
    for batch in rows.to_batches(10_000):
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            sheet.append([_cell(sheet, value, text) for value, text in zip(values, is_text, strict=True)])


def _cell(sheet: Any, value: Any, is_text: bool) -> Any:
    if not is_text:
        return value.replace(tzinfo=None) if isinstance(value, datetime) else value
    cell = WriteOnlyCell(sheet, value and ILLEGAL_CHARACTERS_RE.sub(" ", value))
    cell.number_format = "@"
    if value:
        cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
    return cell


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)
