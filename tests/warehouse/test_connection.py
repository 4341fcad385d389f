"""Errors name their cause and remedy in one line, and never a cell or a password."""

import traceback

import pyarrow as pa
import pytest

from claimwatch.errors import ClaimwatchError, Unavailable, UsageError
from claimwatch.services.local import free_port
from claimwatch.warehouse import copy
from claimwatch.warehouse.connection import connect, explained, libpq_options, locked
from claimwatch.warehouse.statements import execute
from tests.site import run_as_admin

SECRET = "-".join(["MEMBER", "4711"])  # so that no line of a traceback holds it


def shown(caught):
    assert "\n" not in str(caught.value)
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "sql",
    [
        "select cast(:cell as integer)",
        "select cast(:cell as date)",
        "insert into models.pin (source) values (:cell)",
        "insert into ledger.source_state values (:cell, 'UTC'), (:cell, 'UTC')",
    ],
)
def test_a_cell_that_postgres_quotes_reaches_neither_the_error_nor_the_servers_log(site, postgres, sql):
    with pytest.raises(ClaimwatchError, match="SQLSTATE 2") as caught, connect(site.url) as db:
        execute(db, sql, cell=SECRET)
    assert SECRET not in shown(caught) + (postgres.data / "server.log").read_text()


@pytest.mark.parametrize(
    ("error", "kind", "message"),
    [
        (KeyError(SECRET), ClaimwatchError, "Unexpected KeyError at"),
        (OSError(28, SECRET), Unavailable, "No space left on device"),
        (PermissionError(13, SECRET, "inbox/claims"), Unavailable, "Permission denied: inbox/claims"),
        (ImportError("Install s3fs to access S3"), UsageError, "Install s3fs"),
    ],
)
def test_a_librarys_error_keeps_only_what_is_safe(error, kind, message):
    with pytest.raises(kind, match=message) as caught, explained():
        raise error
    assert SECRET not in shown(caught)


@pytest.mark.parametrize("password", [f"a@{SECRET}", f"{SECRET}/a", f"{SECRET}%zz"])
def test_a_password_that_breaks_its_url_is_not_quoted(password):
    with pytest.raises(UsageError, match="percent-encode") as caught:
        libpq_options(f"postgresql://owner:{password}@127.0.0.1/warehouse")
    assert SECRET not in shown(caught)


def test_a_server_that_is_down():
    url = f"postgresql://owner:{SECRET}@127.0.0.1:{free_port()}/warehouse"
    with pytest.raises(Unavailable, match=r"Connection refused.*Check the server") as caught, connect(url):
        pass
    assert SECRET not in shown(caught)


def test_a_servers_own_time_limits_and_formats_do_not_apply(site):
    name = site.url.rpartition("/")[2]
    alter = f"alter database {name} set"
    run_as_admin(site.url, f"{alter} statement_timeout = 500", f"{alter} datestyle = German")
    with connect(site.url.replace("postgresql://", "postgresql+psycopg://")) as db:
        assert execute(db, "select date '2024-03-05'::text from pg_sleep(0.6)").scalar() == "2024-03-05"


def test_a_server_that_stops_in_the_middle_of_a_copy_leaks_no_row(site, postgres, caplog):
    run_as_admin(
        site.url,
        "create table members (id text)",
        "create function stop() returns trigger language plpgsql as"
        " $$ begin perform pg_terminate_backend(pg_backend_pid()); return new; end $$",
        "create trigger stop before insert on members for each row execute function stop()",
    )
    with pytest.raises(Unavailable) as caught, connect(site.url) as db, locked(db, "claims"):
        copy.write(db, "members", pa.table({"id": [SECRET]}))
    assert SECRET not in shown(caught) + (postgres.data / "server.log").read_text()
    assert caplog.text == ""
