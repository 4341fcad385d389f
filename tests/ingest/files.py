"""Reads files without a database, and writes them in other formats."""

import io
import zipfile
from dataclasses import dataclass

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from claimwatch.errors import Blocked
from claimwatch.ingest import inbox
from claimwatch.ingest.matching import match, parts_to_take
from claimwatch.ingest.reading import read
from claimwatch.settings import Settings
from claimwatch.sources import declared

CLAIMS = "claims/medical_claim.csv"


@dataclass
class Read:
    good: list[dict]
    rejected: list[dict]

    def column(self, name):
        return [row.get(name) for row in self.good]

    @property
    def causes(self):
        return [(row["record"], row["column_name"], row["cause"]) for row in self.rejected]


def read_file(folder, content, path=CLAIMS, **ingest):
    """The rows of one file, with any number of bad ones. Raises Blocked as a load would."""
    target = folder / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content if isinstance(content, bytes) else content.encode())
    settings = Settings(ingest={"settle_seconds": 0, "max_rejected_share": 1} | ingest)
    source = declared(path.partition("/")[0], settings)
    [file] = [file for file in inbox.files(str(folder), source.name) if file.location == str(target)]
    [part] = parts_to_take(source, file, settings.ingest)
    layout, found = match(source, part, settings.ingest).layout, Read([], [])

    def take(batches):
        found.good, found.rejected = [], []
        for rows in batches:
            found.good += rows.good.to_pylist()
            found.rejected += rows.rejected.to_pylist()

    if fault := read(part, layout, settings.ingest, take).fault(layout, settings.ingest):
        raise Blocked(fault)
    found.rejected.sort(key=lambda row: row["record"])
    return found


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def workbook(last_row=None, **sheets):
    """`last_row` is an empty row that has only a height."""
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if last_row:
            sheet.row_dimensions[last_row].height = 12.8
    book.save(saved)
    return saved.getvalue()


def grid(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def parquet(rows, **options):
    saved = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), saved, **options)
    return saved.getvalue()
