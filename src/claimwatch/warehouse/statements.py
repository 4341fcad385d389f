"""Runs SQL, given as text or as the name of a file under sql/, with bound parameters."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from psycopg2.extensions import AsIs
from sqlalchemy import Connection, CursorResult, text

from claimwatch.bundle import SQL


@cache
def _file(name: str) -> str:
    return (SQL / name).read_text(encoding="utf-8")


def statement(sql: str) -> str:
    """The text of a statement, ready to nest in another."""
    return (_file(sql) if sql.endswith(".sql") else sql).strip().removesuffix(";")


def execute(db: Connection, sql: str, /, **params: Any) -> CursorResult[*tuple[Any, ...]]:
    return db.execute(text(statement(sql)), params)


def render(db: Connection, sql: str, /, **params: Any) -> str:
    """A statement with its parameters quoted in by the driver, for places such as COPY that take none."""
    compiled = text(statement(sql)).compile(dialect=db.dialect)
    return db.connection.cursor().mogrify(str(compiled), params).decode()


@contextmanager
def avoiding(db: Connection, *methods: str) -> Iterator[None]:
    """Steer the planner away from methods such as nestloop or hashagg, where its estimates mislead it."""
    names = [f"enable_{method}" for method in methods]
    change = "select current_setting(:name), set_config(:name, :value, true)"
    before = [execute(db, change, name=name, value="off").scalar() for name in names]
    yield
    for name, value in zip(names, before, strict=True):
        execute(db, change, name=name, value=value)


def identifier(*names: str) -> AsIs:
    """A parameter that stands for a table or column name, or for a list of them."""
    quoted = (".".join('"' + part.replace('"', '""') + '"' for part in name.split(".")) for name in names)
    return AsIs(", ".join(quoted))


def fragment(sql: str) -> AsIs:
    """A parameter that stands for SQL. Only for text from this package or from `render`, never from data."""
    return AsIs(sql)


def integers(values: Iterable[int]) -> str:
    """A parameter for `cast(:name as bigint [])`; far quicker than a list when there are many."""
    return "{" + ",".join(map(str, values)) + "}"


def texts(values: Iterable[str]) -> str:
    """The same for `text []`."""
    return "{" + ",".join('"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"' for value in values) + "}"


def column_types(db: Connection, query: str) -> dict[str, int]:
    """The names and type OIDs of a rendered query's columns."""
    cursor = db.connection.cursor()
    cursor.execute(f"select * from ({query}\n) as query limit 0")
    return {column[0]: column[1] for column in cursor.description}  # type: ignore[misc]
