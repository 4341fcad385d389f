"""Keeps what reporting.freshness needs to know of a source beyond its files and publications."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from sqlalchemy import Connection

from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.settings import Settings
from claimwatch.sources import NAMES, declared
from claimwatch.warehouse.connection import explained
from claimwatch.warehouse.statements import execute


@contextmanager
def watched(db: Connection, settings: Settings, source: str, as_of: date) -> Iterator[None]:
    """Record the source's settings, and why the block failed if it does."""
    if unknown := set(settings.operations.stale_after_days) - set(NAMES):
        raise UsageError(f"operations.stale_after_days names {', '.join(sorted(unknown))}, which is no source.")
    stale_after_days = settings.operations.stale_after_days.get(source)
    own = {"time_zone": settings.time_zone.key, "stale_after_days": stale_after_days}
    own |= {"run_out_days": declared(source, settings).run_out_days, "call_capacity": settings.care.capacity}
    execute(db, "operations/record_settings.sql", source=source, **own)
    db.commit()
    try:
        with explained(debug=settings.debug):
            yield
    except ClaimwatchError as error:
        # A lost connection has no lock, and leaves nowhere to write.
        if not db.invalidated:
            with suppress(ClaimwatchError), explained():
                db.rollback()
                record_problem(db, source, as_of, str(error))
        raise


def record_problem(db: Connection, source: str, as_of: date, problem: str | None) -> None:
    execute(db, "operations/record_problem.sql", source=source, as_of=as_of, problem=problem)
    db.commit()
