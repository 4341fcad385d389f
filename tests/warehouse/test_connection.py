"""Errors name their cause and remedy in one line, and never a cell or a password."""

import traceback
from types import SimpleNamespace

import pyarrow as pa
import pytest

from claimwatch.errors import ClaimwatchError, Unavailable, UsageError
from claimwatch.services.local import free_port
from claimwatch.warehouse import copy
from claimwatch.warehouse.airflow_connection import url_of
from claimwatch.warehouse.connection import cancelled_after, connect, explained, libpq_options, locked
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


def test_every_time_limit_that_the_server_knows_is_lifted(site):
    limits = "select name, setting from pg_settings where name ~ '^(statement|lock|transaction|idle_.*session)_timeout'"
    names = [name for name, _ in site.rows(limits)]
    run_as_admin(site.url, *(f"alter database {site.url.rpartition('/')[2]} set {name} = '1h'" for name in names))
    assert site.rows(limits) == [(name, "0") for name in names]


def test_a_urls_own_options_stand(site):
    with connect(f"{site.url}?connect_timeout=77&application_name=theirs") as db:
        used = db.connection.driver_connection.get_dsn_parameters()
    assert (used["connect_timeout"], used["application_name"]) == ("77", "theirs")


def airflow_connection(url, **extras):
    parts = libpq_options(url)
    fields = {"login": parts["user"], "schema": parts["dbname"], "port": int(parts["port"])}
    return SimpleNamespace(conn_id="claimwatch", extra_dejson=extras, **parts | fields)


def test_an_airflow_connection_may_have_numbers_flags_and_options_as_extras(site):
    extras = {"connect_timeout": 30, "keepalives": True, "options": "-c temp_buffers=9MB -c geqo=off", "cursor": "x"}
    with connect(url_of(airflow_connection(site.url, **extras))) as db:
        assert execute(db, "show temp_buffers").scalar() == "9MB"
    with pytest.raises(UsageError, match="has the extra iam, which is no libpq parameter"):
        url_of(airflow_connection(site.url, iam=True))


def test_a_wait_for_a_lock_can_be_cut_short(site):
    with connect(site.url) as holder, locked(holder, "claims"), pytest.raises(Unavailable, match="canceling"):  # noqa: SIM117
        with connect(site.url) as db, cancelled_after(db, 0.5), locked(db, "claims"):
            pass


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
