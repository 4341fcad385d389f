"""Signed decisions that a delivery is meant, however much it takes away or doubles."""

from sqlalchemy import Connection

from claimwatch.errors import UsageError
from claimwatch.ingest.inbox import delivery_date
from claimwatch.warehouse.statements import execute


def accept(db: Connection, source: str, path: str, who: str, why: str | None) -> None:
    """Let the guard pass the delivery that holds a path, with its files as they are now loaded."""
    delivered_on = delivery_date(path.partition("/")[0])
    signed = {"who": who.strip(), "why": (why or "").strip() or None}
    if not execute(db, "ingest/accept.sql", source=source, path=path, delivered_on=delivered_on, **signed).rowcount:
        what = f"at {source}/{path}" if path else f"of {source} outside a dated folder"
        raise UsageError(f"No file {what} is loaded. See the file column of reporting.load_audit.")
