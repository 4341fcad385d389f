"""A trial run up to the build, which is rolled back: what would block a source, or what it would publish."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.ingest import ledger
from claimwatch.ingest.inbox import InboxFile
from claimwatch.pipeline.aggregation import aggregate
from claimwatch.quality.loaded import check_loaded
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute


def totals(
    db: Connection, source: Source, files: list[InboxFile], present: list[str], settings: Settings, as_of: date
) -> list[Row[Any]]:
    """The totals with these files loaded, given the paths of all in the source's folder. Raises Blocked."""
    with locked(db, source.name):
        try:
            for _ in ledger.load_steps(db, source, files, present, settings):
                pass
            ledger.require_unblocked(db, source.name, as_of)
            if blocked := check_loaded(db, source, settings, as_of) or aggregate(db, source, settings, as_of):
                raise blocked
            return list(execute(db, "core/totals.sql", source=source.name, as_of=as_of))
        finally:
            db.rollback()
