"""Writes worklists as CSV, and reads edited ones back from CSV or Excel. Text stays text in both directions."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from claimwatch.errors import Blocked, UsageError

# What a spreadsheet would run. Apostrophes count too, so that taking one off gives back the very text.
FORMULA_START = r"'*(?:[\t\r\n]|\s*[=+@-])"


def write_csv(rows: pa.Table | pa.RecordBatchReader, path: Path | IO[bytes]) -> None:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    options = arrow_csv.WriteOptions(quoting_header="none")
    with arrow_csv.CSVWriter(path, rows.schema, write_options=options) as writer:
        for batch in pa.RecordBatchReader.from_stream(rows):
            if len(batch):  # Arrow writes stray bytes for an empty one
                writer.write(pa.record_batch(list(map(_guarded, batch.columns)), schema=rows.schema))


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
        from claimwatch.ingest.sheets import sheets_in

        with path.open("rb") as binary:
            yield from ((f"sheet {sheet.title}", sheet.rows()) for sheet in sheets_in(binary))
    else:
        raise UsageError(f"{path.name} is neither .xlsx nor .csv.")


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Say why the block cannot read the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise UsageError(f"{path.name} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from None
    except (Blocked, csv.Error):
        raise UsageError(f"{path.name} is damaged, locked by a password, or not what its suffix says.") from None


def _guarded(column: pa.Array) -> pa.Array:
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    return pc.replace_substring_regex(column, f"^{FORMULA_START}", r"'\0") if is_text else column


def _unguarded(cell: str) -> str:
    return re.sub(f"^'(?={FORMULA_START})", "", cell)
