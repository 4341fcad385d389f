"""Builds a source's core tables from its live raw rows."""

import logging

from sqlalchemy import Connection

from claimwatch.bundle import SQL, digest
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import column_types, execute, fragment, identifier, render, statement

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
    """Bring core up to the ledger, in the caller's transaction. Does nothing if no file changed."""
    folder = f"core/{source.core_folder or source.name}"
    queries = {table: f"{folder}/{table}.sql" for table in KEYS if (SQL / folder / f"{table}.sql").exists()}
    params = {"source": source.name, "lag_days": settings.history_lag_days}
    recipe = digest(params, [statement(sql) for sql in ["core/versions.sql", *queries.values()]])
    live = "select file_id from ledger.live_file where source = :source order by file_id"
    file_ids = execute(db, live, **params).scalars().all()
    built = execute(db, "select recipe, file_ids from core.build where source = :source", **params).first()
    if built == (recipe, file_ids):
        return
    log.info("%s: building claims and members", source.name)
    for table, sql in queries.items():
        execute(db, "delete from :table where source = :source", table=identifier(f"core.{table}"), **params)
        _add_versions(db, source, table, render(db, sql, **params))
    execute(db, "core/record_build.sql", recipe=recipe, file_ids=file_ids, **params)


def _add_versions(db: Connection, source: Source, table: str, statements: str) -> None:
    columns = column_types(db, statements)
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
    execute(db, "analyze :table", table=identifier(f"core.{table}"))
