"""The roles for BI tools. One reads the reporting views and nothing else; the other, only those without members."""

import re
import secrets
from urllib.parse import quote, urlencode

from psycopg2.extensions import encrypt_password
from sqlalchemy import Connection
from sqlalchemy.exc import ProgrammingError

from claimwatch.bundle import digest
from claimwatch.errors import ClaimwatchError
from claimwatch.warehouse.connection import libpq_options, locked
from claimwatch.warehouse.statements import execute, fragment, identifier, render

INSUFFICIENT_PRIVILEGE = "42501"
# The options of the owner's URL that say how to reach the server. The others may be the owner's secrets.
SHARED_OPTIONS = ("sslmode", "sslrootcert", "hostaddr", "target_session_attrs")
# Compiling a plan for the views would take longer than running it, and their totals would spill to disk at 4 MB.
LOGIN = """
alter role :role login password :verifier;
alter role :role set default_transaction_read_only = on;
alter role :role set search_path = reporting;
alter role :role set jit = off;
alter role :role set work_mem = '64MB';
"""


def reader_url(db: Connection, url: str, *, owns_server: bool = False, summaries: bool = False) -> str:
    """The reader's URL for the warehouse at `url`, after making the role and its grants if need be."""
    database, quoted = execute(db, "select current_database(), quote_ident(current_database())").one()
    # Roles belong to the server, so each database's reader needs a name of its own.
    kind = "totals" if summaries else "reader"
    role = f"claimwatch_{kind}_{database if re.fullmatch('[a-z0-9_]{1,45}', database) else digest(database)}"
    with locked(db, "migrations"):
        password = execute(db, "reader/password.sql", role=role, password=secrets.token_hex(16)).scalar_one()
        db.commit()  # an administrator may have to make the role with this very password
        _make_role(db, role, password)
        names = {"role": identifier(role), "name": role, "database": fragment(quoted)}
        if summaries:
            for grant in execute(db, "reader/summary_grants.sql", **names).scalars().all():
                db.connection.cursor().execute(grant)
        else:
            execute(db, "reader/grants.sql", **names)
        if owns_server:
            execute(db, "reader/close_server.sql")
    return _with_login(url, role, password, database)


def _make_role(db: Connection, role: str, password: str) -> None:
    # Only a hash of the password is sent, as a server may log its statements.
    verifier = encrypt_password(password, role, db.connection.driver_connection, "scram-sha-256")
    exists = execute(db, "select exists (select from pg_roles where rolname = :role)", role=role).scalar_one()
    settings = render(db, LOGIN, role=identifier(role), verifier=verifier)
    script = settings if exists else f'create role "{role}";\n{settings}'
    try:
        with db.begin_nested():
            db.exec_driver_sql(script)
    except ProgrammingError as error:
        if getattr(error.orig, "pgcode", None) != INSUFFICIENT_PRIVILEGE:
            raise
        if not exists:
            raise ClaimwatchError(
                f"This user may not create roles. Have an administrator run this, then ask again:\n\n{script};"
            ) from None


def _with_login(url: str, user: str, password: str, database: str) -> str:
    options = libpq_options(url)
    host, port = options.get("host", ""), options.get("port", "")
    query = {name: options[name] for name in SHARED_OPTIONS if name in options}
    if re.fullmatch(r"[\w.-]+", host):
        place = f"{host}:{port}".removesuffix(":")
    else:  # a socket, an IPv6 address or several hosts
        place, query = "", query | {name: options[name] for name in ("host", "port") if name in options}
    address = f"postgresql://{user}:{password}@{place}/{quote(database, safe='')}"
    return f"{address}?{urlencode(query, quote_via=quote)}".removesuffix("?")
