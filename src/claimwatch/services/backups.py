"""Dumps claimwatch's schemas to a file and restores them, with Postgres's own programs."""

import os
import subprocess
from pathlib import Path
from typing import IO

from psycopg2.extensions import make_dsn
from sqlalchemy import Connection

from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.files import saving
from claimwatch.services import postgres_binaries
from claimwatch.services.postgres import LocalPostgres
from claimwatch.settings import Settings
from claimwatch.warehouse.connection import connect, libpq_options, locked
from claimwatch.warehouse.migrations import SCHEMAS, is_installed, require_free_schemas
from claimwatch.warehouse.statements import execute, identifier

USE_A_NEW_ONE = "Restore into a new database or a new CLAIMWATCH_HOME."


def backup(url: str, settings: Settings, file: Path) -> None:
    """Write the warehouse as it was at one moment. Runs and readers go on meanwhile."""
    with connect(url) as db:
        if not _holds_data(db):  # a wrong home or URL must not replace last night's backup with an empty one
            raise UsageError("This warehouse has loaded no file, so there is nothing to back up.")
    schemas = (f"--schema={name}" for name in SCHEMAS)
    with saving(file) as partial:
        # The default level takes three times as long, for a file that is a sixth smaller.
        _run("pg_dump", url, settings, "--format=custom", "--compress=1", f"--file={partial}", *schemas)


def restore(url: str, settings: Settings, file: Path) -> None:
    """Restore whole or not at all, into a warehouse that has never loaded a file."""
    with connect(url) as db, locked(db, "migrations"), file.open("rb") as dump:
        if _holds_data(db):
            raise UsageError(f"This warehouse holds data. {USE_A_NEW_ONE}")
        clean = ["--clean", "--if-exists"] if is_installed(db) else []
        if not clean:
            require_free_schemas(db)
        db.commit()
        options = ["--single-transaction", "--no-owner", "--no-privileges", *clean]
        try:
            _run("pg_restore", url, settings, *options, stdin=dump)
        except ClaimwatchError as error:
            if "cannot drop" not in str(error):
                raise
            raise UsageError(f"This warehouse has tables or views that the backup lacks. {USE_A_NEW_ONE}") from None
        for (table,) in execute(db, "operations/tables.sql", schemas=list(SCHEMAS)).all():
            execute(db, "analyze :table", table=identifier(table))  # a dump holds no statistics


def _holds_data(db: Connection) -> bool:
    return is_installed(db) and execute(db, "select exists (select from ledger.file)").scalar_one()


def _run(program: str, url: str, settings: Settings, *arguments: str, stdin: IO[bytes] | None = None) -> None:
    options = libpq_options(url)
    # Other users can read a command line, but not an environment.
    secret = {"PGPASSWORD": options.pop("password")} if "password" in options else {}
    command = [str(_programs(url, settings) / program), "--no-password", f"--dbname={make_dsn(**options)}", *arguments]
    done = subprocess.run(command, env=os.environ | secret, stdin=stdin, stderr=subprocess.PIPE)
    if done.returncode:
        # Later lines quote the row at fault.
        raise ClaimwatchError(done.stderr.decode(errors="replace").partition("\n")[0] or f"{program} was stopped.")


def _programs(url: str, settings: Settings) -> Path:
    """Programs of the server's own version: older ones refuse it, and newer ones write what it cannot read."""
    with connect(url) as db:
        major = int(execute(db, "show server_version_num").scalar_one()) // 10_000
    local = LocalPostgres(settings.home).folder.resolve()
    return next(postgres_binaries.installed(major, "pg_dump"), None) or postgres_binaries.downloaded(
        local if local.exists() else settings.home, major
    )
