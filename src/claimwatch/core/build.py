"""Builds a source's core tables from its live raw rows."""

import logging

from sqlalchemy import Connection

from claimwatch.bundle import SQL, digest
from claimwatch.core import plan
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.overlap import meanwhile
from claimwatch.warehouse.statements import avoiding, column_types, execute, fragment, identifier, render, statement

log = logging.getLogger(__name__)

KEYS = {
    "member": ("member_id",),
    "member_year": ("member_id", "year"),
    "claim": ("claim_id",),
    "drug_fill": ("fill_id",),
}
# What a statement says about itself. Its other columns are the content of the core row.
PROVENANCE = ("file_id", "delivered_on", "dated_on", "precedence", "is_void")


def build(db: Connection, source: Source, settings: Settings) -> None:
    """Bring core up to the ledger, once the caller commits. Does nothing if no file changed."""
    folder = f"core/{source.core_folder or source.name}"
    params = {"source": source.name, "lag_days": settings.history_lag_days}
    steps = sorted(f"{folder}/{path.name}" for path in (SQL / folder).glob("*.sql"))
    recipe = digest(params, [statement(sql) for sql in ["core/versions.sql", *steps]])
    live = "select file_id from ledger.live_file where source = :source order by file_id"
    file_ids = list(execute(db, live, **params).scalars())
    built = execute(db, "select recipe, file_ids from core.build where source = :source", **params).first()
    if built == (recipe, file_ids):
        return
    log.info("%s: building claims and members", source.name)
    if source.has_resends:
        change = plan.change_between(db, built.file_ids, file_ids) if built and built.recipe == recipe else None
        # Postgres takes the ledger for a row or two, and would scan the raw table once for each of its files.
        with avoiding(db, "nestloop"):
            _build_plan(db, source, plan.Workbench(db, params), change)
    else:
        queries = {table: render(db, sql, **params) for table in KEYS if (sql := f"{folder}/{table}.sql") in steps}
        # Fills are as many as claims. A caller that means to roll back has rows that no other connection sees.
        if "drug_fill" in queries and not db.in_nested_transaction():
            fills = {"drug_fill": queries.pop("drug_fill")}
            with meanwhile(db, lambda other: _rebuild_apart(other, source, fills)):
                _rebuild(db, source, queries)
        else:
            _rebuild(db, source, queries)
    execute(db, "core/record_build.sql", recipe=recipe, file_ids=file_ids, **params)


def _rebuild(db: Connection, source: Source, queries: dict[str, str]) -> None:
    for table, statements in queries.items():
        own = {"table": identifier(f"core.{table}"), "source": source.name}
        execute(db, "delete from :table where source = :source", **own)
        _add_versions(db, source, table, statements)
        execute(db, "analyze :table", **own)


def _rebuild_apart(db: Connection, source: Source, queries: dict[str, str]) -> None:
    """Core counts as unbuilt from when this commits until the rest of it does."""
    execute(db, "delete from core.build where source = :source", source=source.name)
    _rebuild(db, source, queries)


def _build_plan(db: Connection, source: Source, bench: plan.Workbench, change: plan.Change | None) -> None:
    if not change or change.span_files:
        _add_versions(db, source, "member", bench.clear_members(change))
    if not change or change.line_files:
        _add_versions(db, source, "claim", bench.clear_claims(change))
        if not change:  # after a night's change, autovacuum keeps the statistics
            execute(db, "analyze core.member, core.claim_plan")  # locked in the order that other builds take
        bench.remember_claims()


def _add_versions(db: Connection, source: Source, table: str, statements: str) -> None:
    columns = column_types(db, statements)
    # Sorting finds the few repeats among millions of keys far sooner than hashing does.
    with avoiding(db, "hashagg", "mergejoin"):
        execute(
            db,
            "core/versions.sql",
            source=source.name,
            table=identifier(f"core.{table}"),
            key=identifier(*KEYS[table]),
            content=identifier(*(name for name in columns if name not in PROVENANCE)),
            is_void=identifier("is_void") if "is_void" in columns else False,
            statements=fragment(statements),
        )
