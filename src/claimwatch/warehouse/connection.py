"""Connections and locks. Database errors leave here without the values that Postgres quotes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Timer
from typing import Any

import psycopg2
from sqlalchemy import Connection, NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError

from claimwatch.errors import ClaimwatchError, Unavailable, UsageError, without_values

log = logging.getLogger(__name__)

# Fingerprints hash rows as text, so the text of a date or a float must not vary by server.
SESSION = """
    set datestyle = 'ISO, YMD'; set timezone = 'UTC'; set extra_float_digits = 1;
    set standard_conforming_strings = on; set jit = off; set work_mem = '256MB';
    set default_transaction_isolation = 'read committed';
"""
# A managed server's limits suit web requests, not a batch that waits for a lock or trains inside a transaction.
# The server must still notice a client that died, or its lock would outlive it. Some servers lack some of these.
PATIENCE = """
    do $$ begin
        set statement_timeout = 0;
        perform set_config(name, '0', false) from pg_settings where name in (
            'lock_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout'
        );
        set tcp_keepalives_idle = 60; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 6;
        begin
            set client_connection_check_interval = '2s';
        exception when others then null;
        end;
    end $$;
"""
UNLESS_IN_URL = {"connect_timeout": 10, "keepalives_idle": 60, "application_name": "claimwatch"}
# SQLSTATE classes whose messages name objects and conditions, never a row's values.
OUT_OF_REACH = ("08", "40", "53", "55", "57", "58")
WRONG_SETUP = ("0A", "25", "28", "3D", "3F", "42")


@contextmanager
def connect(url: str, *, debug: bool = False) -> Iterator[Connection]:
    """A connection to the Postgres at a libpq URL. Work that is not committed is rolled back."""
    options = UNLESS_IN_URL | libpq_options(url) | {"client_encoding": "utf8"}

    def session() -> Any:
        connection = psycopg2.connect(**options)
        connection.cursor().execute(SESSION + PATIENCE)
        connection.commit()
        return connection

    engine = create_engine("postgresql+psycopg2://", creator=session, poolclass=NullPool, hide_parameters=True)
    with explained(debug=debug), engine.connect() as db:
        yield db


def libpq_options(url: str) -> dict[str, Any]:
    """The parts of a URL. A driver in its scheme, as SQLAlchemy and Airflow write them, is ignored."""
    scheme, _, rest = url.partition("://")
    if not scheme.startswith("postgres") or not rest:
        raise UsageError("The database URL must look like postgresql://user:password@host:5432/name.")
    with suppress(psycopg2.ProgrammingError):  # its message quotes the URL, password and all
        options = psycopg2.extensions.parse_dsn(f"postgresql://{rest}")
        # A bare @ or / spills a password into these parts, which connection errors quote.
        if not any("@" in options.get(part, "") for part in ("host", "port", "dbname")):
            return options
    raise UsageError("The database URL is not a valid libpq URL; percent-encode its password.")


@contextmanager
def explained(*, debug: bool = False) -> Iterator[None]:
    """Let only errors that are safe to log leave the block."""
    with without_values(debug=debug):
        try:
            yield
        except (DBAPIError, psycopg2.Error) as error:
            if debug:
                raise
            raise _explained(error.orig if isinstance(error, DBAPIError) else error) from None


def _explained(error: psycopg2.Error) -> ClaimwatchError:
    code = error.pgcode
    if code is None and isinstance(error, psycopg2.OperationalError | psycopg2.InterfaceError):
        cause = str(error).strip().splitlines()[0]
        return Unavailable(f"The warehouse is out of reach ({cause}). Check the server and its URL, then rerun.")
    if code and code.startswith(OUT_OF_REACH):
        return Unavailable(f"The warehouse stopped the work ({error.diag.message_primary}). Mend that, then rerun.")
    if code and code.startswith(WRONG_SETUP):
        return ClaimwatchError(f"The warehouse refused a statement: {error.diag.message_primary}.")
    return ClaimwatchError(f"The warehouse refused a statement: {type(error).__name__} (SQLSTATE {code}).")


@contextmanager
def cancelled_after(db: Connection, seconds: float) -> Iterator[None]:
    """Cancel the statement that is running by then. Python hears no signal, not even an alarm, while one runs."""
    timer = Timer(seconds, db.connection.driver_connection.cancel)  # type: ignore[union-attr]
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextmanager
def locked(db: Connection, name: str, *, shared: bool = False) -> Iterator[None]:
    """Hold the named lock across transactions, and commit at the end. It dies with the connection."""

    def call(function: str) -> Any:
        function += "_shared" if shared else ""
        return db.scalar(text(f"select {function}(hashtext('claimwatch'), hashtext(:name))"), {"name": name})

    if not call("pg_try_advisory_lock"):
        log.info("%s: waiting for another run", name)
        db.commit()  # or the other run could be an upgrade that waits for this transaction
        call("pg_advisory_lock")
    db.commit()
    try:
        yield
        db.commit()
    finally:
        # A connection that is lost has taken its lock along, and must not be quietly opened again without it.
        if not db.invalidated and not db.connection.driver_connection.closed:  # type: ignore[union-attr]
            db.rollback()
            call("pg_advisory_unlock")
            db.commit()
