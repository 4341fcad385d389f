"""The log of files that took member-level rows out of the warehouse, and of erasures."""

import getpass
from pathlib import Path

from sqlalchemy import Connection

from claimwatch.warehouse.statements import execute


def audit(
    db: Connection, action: str, subject: str, source: str | None, rows: int | None, path: Path | None = None
) -> None:
    """Add an entry under the user's login, in the caller's transaction."""
    sql = """
        insert into ledger.audit (action, subject, source, row_count, path, who)
        values (:action, :subject, :source, :rows, :path, :who)
    """
    place = path and str(path.absolute())
    execute(db, sql, action=action, subject=subject, source=source, rows=rows, path=place, who=getpass.getuser())
