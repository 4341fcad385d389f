"""Builds core from a payer's files: stages their rows as lines and spans, then applies the shared rules in order."""

from typing import Any

from sqlalchemy import Connection

from claimwatch.bundle import SQL
from claimwatch.core.versions import add_versions
from claimwatch.warehouse.statements import avoiding, column_types, execute, fragment, identifier, render

RULES = ("core/staging", "core/changes", "core/adjustments", "core/rosters")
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


def build_staged(db: Connection, folder: str, params: dict[str, Any], *, whole: bool, is_newest: bool) -> None:
    """The steps hand each other temporary tables, which last until the caller commits."""
    execute(db, "set local default_statistics_target = 10")  # enough for tables that are joined once
    execute(db, "core/staging/shapes.sql")
    with avoiding(db, "nestloop"):
        for step in preparations(folder):
            execute(db, step, **params)
    columns = _stage(db, folder, "line", params)
    _stage(db, folder, "span", params)
    params = params | {
        "is_newest": is_newest,
        "cells": identifier(*(f"line.{name}" for name in columns if name not in ("file_id", "record"))),
        "other_columns": identifier(*(f"line.{name}" for name in columns if name not in IDENTITY)),
        "description": identifier(*(f"line.{name}" for name in columns if name not in IDENTITY + NETTED)),
    }

    def run(*steps: str) -> None:
        for step in steps:
            execute(db, step, **params)

    def store(table: str, statements: str, into: str = "", **own: Any) -> None:
        add_versions(db, params["source"], table, render(db, statements, **own), into=into)

    # A raw table that has just been loaded has no statistics, and would be scanned once for each of its files.
    with avoiding(db, "nestloop"):
        run("core/staging/dates.sql")
        if whole:
            run("core/staging/everything.sql")
        else:
            _select_changes(db, params)
        run(*files_in("core/adjustments"))
        run("create temporary table pharmacy_version (like core.claim including all excluding indexes) on commit drop")
        store("claim", "core/staging/claim.sql", of_fills=False)
        store("claim", "core/staging/claim.sql", "pharmacy_version", of_fills=True)
        run("core/staging/claim_line.sql", *files_in("core/rosters"))
        store("member", "select * from member_statement")
    execute(db, "reset default_statistics_target")


def _select_changes(db: Connection, params: dict[str, Any]) -> None:
    """Ids go from step to step as constants, which Postgres tests before it stages a raw row; a join comes after."""
    members = execute(db, "core/changes/1_claims.sql", **params).scalar_one()
    claims = execute(db, "core/changes/2_kin.sql", ids=members, **params).scalar_one()
    execute(db, "core/changes/3_rows.sql", ids=claims, **params)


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
