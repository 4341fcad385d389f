"""Builds core from a payer's files: stages their rows as lines and spans, then applies the shared rules in order."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from claimwatch.bundle import SQL
from claimwatch.core.versions import add_versions
from claimwatch.warehouse.statements import avoiding, column_types, execute, fragment, identifier, render, texts

RULES = ("core/staging", "core/changes", "core/shards", "core/adjustments", "core/rosters")
COLUMN_TYPES = """
    select attname as name, format_type(atttypid, null) as type from pg_attribute
    where attrelid = cast(:table as regclass) and attnum > 0 order by attnum
"""
# The columns of a line that the rules work out anew. The others describe it, and are carried along.
IDENTITY = ("claim_id", "member_id", "natural_key", "paid_amount")
NETTED = ("file_id", "record", "line_number", "allowed_amount", "charge_amount", "original_claim_id")


def is_staged(folder: str) -> bool:
    return (SQL / folder / "line.sql").exists()


def files_in(folder: str, pattern: str = "*.sql") -> list[str]:
    return sorted(f"{folder}/{path.name}" for path in (SQL / folder).glob(pattern))


def preparations(folder: str) -> list[str]:
    """A layout's numbered steps, which bring together the rows of its files before they are staged."""
    return files_in(folder, "[0-9]*.sql")


@dataclass(frozen=True)
class Staged:
    """A source's staged rows. Its steps hand each other temporary tables, which last until the caller commits."""

    db: Connection
    params: dict[str, Any]

    def run(self, *steps: str, **own: Any) -> None:
        for step in steps:
            execute(self.db, step, **self.params, **own)

    def clear(self) -> None:
        """Take the whole source out of core, before any shard is built."""
        self.run("core/clear.sql", "core/staging/resends.sql")

    def select_changes(self, *, is_newest: bool) -> None:
        """Take out of core the claims that the new files can alter, and their members.

        Ids go from step to step as constants, which Postgres tests before it stages a raw row; a join comes after.
        """
        self.run("core/staging/resends.sql", "core/staging/adjustments.sql", lines=identifier("new_line"))
        new = set(execute(self.db, "core/changes/1_claims.sql", is_newest=is_newest, **self.params).scalar_one())
        claims: set[str] = set()
        while new:
            claims |= new
            new = set(execute(self.db, "core/changes/2_kin.sql", ids=texts(new), **self.params).scalar_one()) - claims
        self.run("core/changes/3_rows.sql", ids=texts(claims))

    def select_shards(self, wanted: list[int], shards: int, linked_members: list[str]) -> None:
        """The claims of some shards out of so many, and every member."""
        self.run("core/everything.sql", "core/staging/all_members.sql")
        self.run("core/shards/lines.sql", wanted=wanted, shards=shards, linked=texts(linked_members))
        self.run("core/staging/adjustments.sql", lines=identifier("line_to_build"))

    def build_claims(self) -> None:
        self.run(*files_in("core/adjustments"))
        self.run(
            "create temporary table pharmacy_version (like core.claim including all excluding indexes) on commit drop"
        )
        self._store("claim", "core/staging/claim.sql", of_fills=False)
        self._store("claim", "core/staging/claim.sql", "pharmacy_version", of_fills=True)
        self.run("core/staging/claim_line.sql")

    def build_members(self) -> None:
        self.run(*files_in("core/rosters"))
        self._store("member", "select * from member_statement")

    def _store(self, table: str, statements: str, into: str = "", **own: Any) -> None:
        add_versions(self.db, self.params["source"], table, render(self.db, statements, **own), into=into)


@contextmanager
def staged(db: Connection, folder: str, params: dict[str, Any]) -> Iterator[Staged]:
    """The rows of the files in build_file."""
    execute(db, "set local default_statistics_target = 10")  # enough for tables that are joined once
    execute(db, "core/staging/shapes.sql")
    # A raw table that has just been loaded has no statistics, and would be scanned once for each of its files.
    with avoiding(db, "nestloop"):
        for step in preparations(folder):
            execute(db, step, **params)
        columns = _stage(db, folder, "line", params)
        _stage(db, folder, "span", params)
        lists = {
            "cells": identifier(*(f"line.{name}" for name in columns if name not in ("file_id", "record"))),
            "other_columns": identifier(*(f"line.{name}" for name in columns if name not in IDENTITY)),
            "description": identifier(*(f"line.{name}" for name in columns if name not in IDENTITY + NETTED)),
        }
        rows = Staged(db, params | lists)
        rows.run("core/staging/dates.sql")
        yield rows
    execute(db, "reset default_statistics_target")


def _stage(db: Connection, folder: str, kind: str, params: dict[str, Any]) -> list[str]:
    """Unite a layout's queries for one shape in the view staged_<kind>, and return the shape's columns."""
    shape = {column.name: column.type for column in execute(db, COLUMN_TYPES, table=f"{kind}_shape")}
    parts = []
    for sql in files_in(folder, f"{kind}*.sql"):
        query = render(db, sql, **params)
        given = column_types(db, query)
        assert given.keys() <= shape.keys(), f"{sql} has columns that {kind}_shape lacks"
        cells = (f"cast({name if name in given else 'null'} as {type_}) as {name}" for name, type_ in shape.items())
        parts.append(f"select {', '.join(cells)} from ({query}\n) as staged")
    # Resting on a table that ends with the transaction, the view ends with it too.
    view = "create temporary view :name as select * from (:parts) as staged where exists (table build_file)"
    execute(db, view, name=identifier(f"staged_{kind}"), parts=fragment(" union all ".join(parts)))
    return list(shape)
