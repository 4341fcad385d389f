"""The floor for moving data: each file streamed by COPY into a table of text columns, with no checks."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING

import psycopg2
from psycopg2 import sql

if TYPE_CHECKING:
    import pandas as pd


def bare_copy(url: str, folder: str) -> int:
    rows = 0
    with closing(psycopg2.connect(url)) as connection:
        cursor = connection.cursor()
        for number, file in enumerate(csv_files(Path(folder))):
            header = next(csv.reader([file.readline().decode()]))
            table = sql.Identifier(f"file_{number}")
            columns = sql.SQL(", ").join(sql.SQL("{} text").format(sql.Identifier(name)) for name in header)
            cursor.execute(sql.SQL("create table {} ({})").format(table, columns))
            connection.commit()
            cursor.copy_expert(sql.SQL("copy {} from stdin (format csv)").format(table), file, size=1 << 18)
            rows += cursor.rowcount
            connection.commit()
    return rows


def csv_files(folder: Path) -> Iterator[IO[bytes]]:
    for path in sorted(folder.rglob("*.csv")):
        with path.open("rb") as file:
            yield file
    for path in sorted(folder.rglob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                with archive.open(name) as file:
                    yield file


def copy_frame(url: str, name: str, frame: "pd.DataFrame") -> None:
    """A data frame into a new typed table, by COPY."""
    from sqlalchemy import create_engine

    frame.head(0).to_sql(name, create_engine(url.replace("postgresql://", "postgresql+psycopg2://")), index=False)
    with closing(psycopg2.connect(url)) as connection:
        statement = sql.SQL("copy {} from stdin (format csv)").format(sql.Identifier(name))
        connection.cursor().copy_expert(statement, io.StringIO(frame.to_csv(index=False, header=False)), size=1 << 18)
        connection.commit()
