"""Brings a warehouse up to this release: Alembic for what is stored, then the functions and views."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg2
from psycopg2 import errors
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from claimwatch.bundle import SQL, digest
from claimwatch.errors import ClaimwatchError, Unavailable, UsageError
from claimwatch.warehouse.connection import explained, locked
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)

SCHEMAS = ("ledger", "raw", "core", "models", "scores", "reporting")
LONGEST_PAUSE_SECONDS = 10
GAVE_WAY = (errors.QueryCanceled, errors.LockNotAvailable, errors.DeadlockDetected)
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
        if not is_installed(db):
            require_free_schemas(db)
            _upgrade(db)
        elif not is_current(db):
            _upgrade_between_readers(db)


@contextmanager
def of_another_release(*, debug: bool = False) -> Iterator[None]:
    """For reading a warehouse that is not current, which works as far as the two releases agree."""
    remedy = "The next run upgrades it, and so does `claimwatch db upgrade`."
    log.warning("The warehouse is of another release. %s", remedy)
    try:
        with explained(debug=debug):
            yield
    except (Unavailable, UsageError):
        raise
    except ClaimwatchError:
        raise ClaimwatchError(f"The warehouse must be upgraded first. {remedy}") from None


def require_free_schemas(db: Connection) -> None:
    if taken := execute(db, "upgrade/taken_schemas.sql", schemas=list(SCHEMAS)).scalars().all():
        raise UsageError(
            f"This database already has a schema named {' and one named '.join(taken)}, and claimwatch needs"
            f" {', '.join(SCHEMAS)} to itself. Nothing was changed. Give it a database of its own, on the same server"
            " if you like (`create database claimwatch`), and name that in CLAIMWATCH_DATABASE_URL."
        )


def run_folder(db: Connection, folder: str) -> None:
    """Run every file of a folder under sql/, in order of name."""
    for path in sorted((SQL / folder).rglob("*.sql")):
        db.connection.cursor().execute(path.read_text(encoding="utf-8"))


def is_installed(db: Connection) -> bool:
    return execute(db, "select to_regclass('ledger.installation') is not null").scalar_one()


def is_current(db: Connection) -> bool:
    """Whether the warehouse has this release's tables, functions and views."""
    return is_installed(db) and execute(db, "select sql_digest from ledger.installation").scalar() == _wanted()


def _wanted() -> str:
    files = [path for folder in ("migrations", *REPLACEABLE) for path in sorted((SQL / folder).rglob("*.sql"))]
    return digest(*(path.read_text(encoding="utf-8") for path in files))


def _upgrade_between_readers(db: Connection) -> None:
    """Queueing for a lock would make every later reader queue too, so this gives up and tries again."""
    log.info("Upgrading the warehouse")
    told = ""
    for attempt in count(1):
        try:
            execute(db, "upgrade/lock.sql", schemas=list(SCHEMAS))
            _upgrade(db)
            return
        except (DBAPIError, psycopg2.Error) as error:
            if not isinstance(getattr(error, "orig", error), GAVE_WAY):
                raise
        db.rollback()
        readers = execute(db, "upgrade/readers.sql", schemas=list(SCHEMAS))
        sessions = ", ".join(f"{pid} ({who})" for pid, who in readers)
        db.rollback()
        if sessions and sessions != told:
            log.warning(
                "The upgrade waits for the open transaction of session %s. Readers go on meanwhile."
                " To end a session, run `select pg_terminate_backend(NUMBER)`.",
                told := sessions,
            )
        time.sleep(min(attempt, LONGEST_PAUSE_SECONDS))


def _upgrade(db: Connection) -> None:
    _upgrade_tables(db)
    for folder in REPLACEABLE:
        run_folder(db, folder)
    execute(db, "update ledger.installation set sql_digest = :wanted", wanted=_wanted())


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
