"""An upgrade beside readers, and an install beside other software."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest

from claimwatch.errors import UsageError
from claimwatch.warehouse.connection import connect
from claimwatch.warehouse.migrations import is_current
from claimwatch.warehouse.statements import execute
from tests.cli.test_operating import typed
from tests.scheduler import eventually
from tests.site import Site, run_as_admin

OUTDATE = "update ledger.installation set sql_digest = 'old'"


def is_upgraded(site):
    with connect(site.url) as db:
        return is_current(db)


def test_commands_that_only_read_leave_an_older_warehouse_as_it_is(site, caplog):
    run_as_admin(site.url, OUTDATE)
    for arguments in (["status"], ["models"], ["db", "dictionary"], ["export"], ["report"]):
        caplog.clear()
        result = typed(site, *arguments)
        assert "The warehouse is of another release" in caplog.text, result.output
    run_as_admin(site.url, "alter view reporting.model rename column is_pinned to as_it_was")
    assert "must be upgraded first. The next run upgrades it" in typed(site, "models").stderr
    assert not is_upgraded(site)
    run_as_admin(site.url, "alter view reporting.model rename column as_it_was to is_pinned")
    assert typed(site, "db", "upgrade").exit_code == 0
    assert is_upgraded(site)


def test_an_upgrade_names_the_reader_that_it_waits_for_and_holds_up_no_other(site, caplog):
    run_as_admin(site.url, OUTDATE)
    with ThreadPoolExecutor() as pool, closing(psycopg2.connect(site.url, application_name="Superset")) as dashboard:
        dashboard.cursor().execute("select * from reporting.member_risk")
        upgrades = [pool.submit(site.rows, "select 1") for _ in range(2)]
        eventually(lambda: "waits for" in caplog.text)
        assert f"session {dashboard.get_backend_pid()} ({dashboard.info.user}, Superset)." in caplog.text
        run_as_admin(
            site.url, "set lock_timeout = '60s'", *["table reporting.member_risk", "select pg_sleep(0.1)"] * 15
        )
        assert not is_upgraded(site)
        dashboard.rollback()
        assert [upgrade.result() for upgrade in upgrades] == [[(1,)]] * 2
    assert is_upgraded(site)


def test_a_database_with_another_programs_core_is_left_alone_with_advice(postgres, tmp_path):
    site = Site(postgres.url("tuva"), tmp_path)
    run_as_admin(site.url, "create schema core", "create table core.patient ()")
    with pytest.raises(UsageError, match=r"has a schema named core, .* Give it a database of its own"):
        site.rows("select 1")
    assert "no warehouse yet" in typed(site, "status").stdout
    with connect(site.url) as db:
        assert execute(db, "select to_regnamespace('ledger')").scalar() is None
