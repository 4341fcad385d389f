"""Brings a warehouse up to this release: Alembic for what is stored, then the functions and views."""

from pathlib import Path

from sqlalchemy import Connection

from claimwatch.bundle import SQL, digest
from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute

OLDEST_POSTGRES = 14  # the first with multiranges
# Replaced in place, in this order, so grants and users' own views survive an upgrade.
REPLACEABLE = ("views", "reporting")


def migrate(db: Connection) -> None:
    """Upgrade the warehouse if it needs it. Costs two small queries when it does not."""
    if is_current(db):
        return
    if (db.dialect.server_version_info or ()) < (OLDEST_POSTGRES,):
        raise UsageError(f"claimwatch needs Postgres {OLDEST_POSTGRES} or later.")
    with locked(db, "migrations"):
        if not is_current(db):
            _upgrade_tables(db)
            for folder in REPLACEABLE:
                run_folder(db, folder)
            execute(db, "update ledger.installation set sql_digest = :wanted", wanted=_wanted())


def run_folder(db: Connection, folder: str) -> None:
    """Run every file of a folder under sql/, in order of name."""
    for path in sorted((SQL / folder).rglob("*.sql")):
        db.connection.cursor().execute(path.read_text(encoding="utf-8"))


def is_current(db: Connection) -> bool:
    """Whether the warehouse has this release's tables, functions and views."""
    if not execute(db, "select to_regclass('ledger.installation')").scalar():
        return False
    return execute(db, "select sql_digest from ledger.installation").scalar() == _wanted()


def _wanted() -> str:
    files = [path for folder in ("migrations", *REPLACEABLE) for path in sorted((SQL / folder).rglob("*.sql"))]
    return digest(*(path.read_text(encoding="utf-8") for path in files))


def _upgrade_tables(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    execute(db, "create schema if not exists ledger")
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(Path(__file__).with_name("alembic")).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise ClaimwatchError(f"A newer claimwatch wrote this warehouse ({error}). Upgrade claimwatch.") from None
