"""Deletes what the keep_*_days settings no longer want. With none of them set, that is nothing."""

from datetime import date, timedelta

from sqlalchemy import Connection

from claimwatch.settings import Settings
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute, identifier


def prune(db: Connection, settings: Settings, source: str, as_of: date, *, dry_run: bool = False) -> dict[str, int]:
    """Delete a source's expired rows in one transaction, and count them by kind."""

    def before(days: int | None) -> date | None:
        return as_of - timedelta(days=days) if days else None

    keep = settings.operations
    counts: dict[str, int] = {}
    with locked(db, source):
        if keep.keep_history_days or keep.keep_superseded_days:
            counts |= _prune_scores(db, source, before(keep.keep_history_days), before(keep.keep_superseded_days))
        if loaded_before := before(keep.keep_unused_rows_days):
            counts |= _prune_files(db, source, loaded_before)
        if dry_run:
            db.rollback()
    return counts


def _prune_scores(db: Connection, source: str, dates_before: date | None, replaced_before: date | None) -> dict:
    days = {"dates_before": dates_before, "replaced_before": replaced_before}
    publications = execute(db, "retention/publications.sql", source=source, **days).scalar_one()
    execute(db, "retention/drafts.sql", source=source)
    execute(db, "retention/editions.sql", source=source)
    rows = sum(
        execute(db, "retention/sheet_rows.sql", table=identifier(table), source=source).rowcount
        for table in execute(db, "retention/sheet_tables.sql").scalars().all()
    )
    return {"publications": publications, "score rows": rows}


def _prune_files(db: Connection, source: str, before: date) -> dict:
    delete = "delete from :raw where file_id = any(:file_ids)"
    rows = sum(
        execute(db, delete, raw=identifier(f"raw.{table}"), file_ids=file_ids).rowcount
        for table, file_ids in execute(db, "retention/unused_files.sql", source=source, before=before).all()
    )
    rejected = execute(db, "retention/quarantine.sql", source=source, before=before).rowcount
    return {"raw rows": rows, "rejected rows": rejected}
