"""Bulk rows in and out, through COPY and Arrow."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa
from pyarrow import csv
from sqlalchemy import Connection

from claimwatch.warehouse.statements import column_types, identifier, render

if TYPE_CHECKING:
    import pandas as pd

# By type OID. Anything else arrives as text; dates arrive as timestamps, which pandas can compare.
ARROW_TYPES = {
    16: pa.bool_(),
    20: pa.int64(),
    21: pa.int16(),
    23: pa.int32(),
    700: pa.float32(),
    701: pa.float64(),
    1700: pa.float64(),
    1082: pa.timestamp("s"),
    1114: pa.timestamp("s"),
}


@dataclass(frozen=True)
class Spool:
    """A query's rows, to be read once."""

    count: int
    batches: pa.RecordBatchReader


def encode(rows: pa.Table) -> pa.Buffer:
    """Rows as COPY reads them. Needs no connection, so it can run on another thread."""
    sink = pa.BufferOutputStream()
    # Arrow writes stray bytes for a table whose first chunk is empty.
    csv.write_csv(rows.combine_chunks(), sink, csv.WriteOptions(include_header=False, batch_size=16384))
    return sink.getvalue()


def copy_in(db: Connection, table: str, columns: list[str], encoded: pa.Buffer) -> None:
    copy = "copy :table (:columns) from stdin (format csv)"
    sql = render(db, copy, table=identifier(table), columns=identifier(*columns))
    _cursor(db).copy_expert(sql, pa.BufferReader(encoded), size=1 << 18)


def write(db: Connection, table: str, rows: "pd.DataFrame | pa.Table") -> None:
    """Append rows to a table, matching columns by name. NaN becomes null."""
    arrow = rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False)
    if arrow.num_rows:
        copy_in(db, table, arrow.column_names, encode(arrow))


def write_binary(db: Connection, table: str, rows: Iterable[Sequence[bytes]]) -> None:
    """Append rows whose cells, one for each column, are in Postgres's binary format already."""
    stream = io.BytesIO()
    stream.write(b"PGCOPY\n\xff\r\n\0" + bytes(8))
    for row in rows:
        stream.writelines([len(row).to_bytes(2), *(len(cell).to_bytes(4) + cell for cell in row)])
    stream.write(b"\xff\xff")
    stream.seek(0)
    sql = render(db, "copy :table from stdin (format binary)", table=identifier(table))
    _cursor(db).copy_expert(sql, stream, size=1 << 18)


def read_arrow(db: Connection, sql: str, /, **params: Any) -> pa.Table:
    with _copied_out(db, sql, params, io.BytesIO()) as (stream, options, _):
        return csv.read_csv(stream, **options)


def read(db: Connection, sql: str, /, **params: Any) -> "pd.DataFrame":
    """A query's rows. An integer column with nulls arrives as floats: coalesce 64-bit values in SQL."""
    return read_arrow(db, sql, **params).to_pandas()


def read_batches(db: Connection, sql: str, /, **params: Any) -> Iterator["pd.DataFrame"]:
    with spooled(db, sql, **params) as rows:
        yield from (batch.to_pandas() for batch in rows.batches if batch.num_rows)


@contextmanager
def spooled(db: Connection, sql: str, /, **params: Any) -> Iterator[Spool]:
    """A query's rows in bounded memory, through a nameless file; the connection is free meanwhile."""
    with TemporaryFile() as file, _copied_out(db, sql, params, file) as (stream, options, count):
        yield Spool(count, csv.open_csv(stream, **options))


@contextmanager
def _copied_out(
    db: Connection, sql: str, params: dict[str, Any], sink: IO[bytes]
) -> Iterator[tuple[IO[bytes], dict[str, Any], int]]:
    query = render(db, sql, **params)
    types = {name: ARROW_TYPES.get(oid, pa.large_string()) for name, oid in column_types(db, query).items()}
    cursor = _cursor(db)
    cursor.copy_expert(f"copy ({query}\n) to stdout (format csv, header)", sink)
    sink.seek(0)
    yield (
        sink,
        {
            "read_options": csv.ReadOptions(block_size=1 << 24),
            "parse_options": csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
            "convert_options": csv.ConvertOptions(
                column_types=types,
                null_values=[""],
                true_values=["t"],
                false_values=["f"],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        },
        cursor.rowcount,
    )


def _cursor(db: Connection) -> Any:
    # SQLAlchemy commits only a transaction that it knows has begun.
    if not db.in_transaction():
        db.begin()
    return db.connection.cursor()
