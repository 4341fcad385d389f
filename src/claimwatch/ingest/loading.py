"""Streams one file into its raw table and the quarantine."""

from collections.abc import Iterator

import pyarrow as pa
from sqlalchemy import Connection

from claimwatch.ingest.layout import Layout
from claimwatch.ingest.parts import Part
from claimwatch.ingest.reading import RowCounts, read
from claimwatch.ingest.rows import ParsedRows
from claimwatch.settings.ingest import Ingest
from claimwatch.warehouse import copy
from claimwatch.warehouse.overlap import one_ahead


def load(db: Connection, part: Part, layout: Layout, constants: dict, settings: Ingest) -> RowCounts:
    """Copy a file in the caller's transaction. Raises Blocked, and leaves no row, if it cannot be read to its end."""

    def encoded(rows: ParsedRows) -> tuple[list[str], pa.Buffer, pa.Table]:
        good = _with(rows.good, constants)
        return good.column_names, copy.encode(good), _with(rows.rejected, {"file_id": constants["file_id"]})

    def take(rows: Iterator[ParsedRows]) -> None:
        db.exec_driver_sql("rollback to savepoint nothing_copied")
        for columns, good, rejected in one_ahead(map(encoded, rows)):
            copy.copy_in(db, f"raw.{layout.table.name}", columns, good)
            copy.write(db, "ledger.rejected_row", rejected)

    with db.begin_nested():
        db.exec_driver_sql("savepoint nothing_copied")
        counts = read(part, layout, settings, take)
        part.content()
        return counts


def _with(rows: pa.Table, constants: dict) -> pa.Table:
    for name, value in constants.items():
        rows = rows.append_column(name, pa.repeat(value, rows.num_rows))
    return rows
