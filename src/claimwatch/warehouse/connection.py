"""Connections and locks. Database errors leave here without the values that Postgres quotes."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg2
from sqlalchemy import Connection, NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError

from claimwatch.errors import ClaimwatchError, Unavailable, UsageError

# Fingerprints hash rows as text, so the text of a date or a float must not vary by server.
SESSION = """
    set datestyle = 'ISO, YMD'; set timezone = 'UTC'; set extra_float_digits = 1;
    set standard_conforming_strings = on; set jit = off; set work_mem = '256MB';
"""
# SQLSTATE classes whose messages name objects and conditions, never a row's values.
OUT_OF_REACH = ("08", "40", "53", "55", "57", "58")
WRONG_SETUP = ("0A", "25", "28", "3D", "3F", "42")


@contextmanager
def connect(url: str, *, debug: bool = False) -> Iterator[Connection]:
    """A connection to the Postgres at a libpq URL. Work that is not committed is rolled back."""
    scheme, _, rest = url.partition("://")
    if not scheme.startswith("postgres") or not rest:
        raise UsageError("The database URL must look like postgresql://user:password@host:5432/name.")
    engine = create_engine(
        "postgresql+psycopg2://",
        creator=lambda: _open(f"postgresql://{rest}"),
        poolclass=NullPool,
        hide_parameters=True,
    )
    try:
        with engine.connect() as db:
            db.exec_driver_sql(SESSION)
            db.commit()
            yield db
    except (DBAPIError, psycopg2.Error) as error:
        if debug:
            raise
        raise _explained(error.orig if isinstance(error, DBAPIError) else error) from None


def _open(url: str) -> psycopg2.extensions.connection:
    try:
        return psycopg2.connect(url, connect_timeout=10, application_name="claimwatch", client_encoding="utf8")
    except psycopg2.ProgrammingError:  # its message quotes the URL, password and all
        raise UsageError("The database URL is not a valid libpq URL; percent-encode its password.") from None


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
def locked(db: Connection, name: str) -> Iterator[None]:
    """Hold the named lock across transactions, and commit at the end. It dies with the connection."""
    db.execute(text("select pg_advisory_lock(hashtext('claimwatch'), hashtext(:name))"), {"name": name})
    db.commit()
    try:
        yield
        db.commit()
    finally:
        if not db.invalidated:
            db.rollback()
            db.execute(text("select pg_advisory_unlock(hashtext('claimwatch'), hashtext(:name))"), {"name": name})
            db.commit()
