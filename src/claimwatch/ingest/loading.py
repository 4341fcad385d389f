"""Streams one file into its raw table and the quarantine."""

import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from gzip import BadGzipFile
from typing import TypeVar

import pyarrow as pa
from sqlalchemy import Connection

from claimwatch.errors import Blocked
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.reading import Records
from claimwatch.ingest.rows import Sorted, sort_rows
from claimwatch.sources.declaration import Table
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, identifier

T = TypeVar("T")


@dataclass
class Counts:
    content: str | None = None
    loaded: int = 0
    rejected: int = 0
    skipped: int = 0


def load(db: Connection, file: InboxFile, part: str, table: Table, file_id: int) -> Counts:
    """Copy a file in the caller's transaction. Raises Blocked if it cannot be read to its end."""
    try:
        with file.open(part) as stream:
            constants = {"file_id": file_id, **(table.match(file.stem(part) or "") or {})}
            counts = _stream(db, Records(stream, table), table, file, constants)
    except (EOFError, BadGzipFile, zipfile.BadZipFile, zlib.error):
        raise Blocked("its compressed data is cut off or damaged") from None
    except (pa.ArrowInvalid, UnicodeDecodeError):
        raise Blocked("it is not UTF-8 text in rows and columns") from None
    if file.has_changed():
        raise Blocked("it changed while it was read, so it is still being written")
    if table.unit and counts.rejected:
        names = {"raw": identifier(f"raw.{table.name}"), "unit": identifier(table.unit)}
        siblings = execute(db, "ingest/reject_siblings.sql", file_id=file_id, **names).rowcount
        counts.loaded -= siblings
        counts.rejected += siblings
    return counts


def _stream(db: Connection, records: Records, table: Table, file: InboxFile, constants: dict) -> Counts:
    def prepared() -> Iterator[tuple[Sorted, list[str], pa.Buffer]]:
        for numbers, batch in records:
            rows = sort_rows(table, numbers, batch, file.delivered_on)
            good = _with(rows.good, constants)
            yield rows, good.column_names, copy.encode(good)

    counts, of_file = Counts(), {"file_id": constants["file_id"]}
    for rows, columns, encoded in _one_ahead(prepared()):
        copy.copy_in(db, f"raw.{table.name}", columns, encoded)
        counts.loaded += rows.good.num_rows
        counts.skipped += rows.skipped
        if rows.rejected is not None:
            copy.write(db, "ledger.rejected_row", _with(rows.rejected, of_file))
            counts.rejected += rows.rejected.num_rows
    ragged = pa.table({"record": pa.array(records.ragged, pa.int64())})
    cause = {"cause": "more or fewer cells than the header"}
    copy.write(db, "ledger.rejected_row", _with(ragged, of_file | cause))
    counts.rejected += ragged.num_rows
    counts.content = records.content.hash.hexdigest()
    return counts


def _with(rows: pa.Table, constants: dict) -> pa.Table:
    for name, value in constants.items():
        rows = rows.append_column(name, pa.repeat(value, rows.num_rows))
    return rows


def _one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Prepare the next item on a thread while Postgres takes this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
