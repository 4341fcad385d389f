"""Whatever stops a run, readers see the old or the new result whole, and the next run finishes the job."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import psycopg2
import pytest
from sqlalchemy import Engine, event

from claimwatch.errors import Unavailable
from claimwatch.services.postgres import LocalPostgres
from tests.pipeline.pausing import paused_before
from tests.pipeline.small_plan import first_delivery, later_delivery
from tests.published import everything
from tests.site import run_as_admin

OLD, NEW = "2024-01-02", "2024-02-02"
# A table that each step writes last, when the rest of its work is done and not yet committed.
LAST_WRITES = {
    "ingest": "ledger.file",
    "check": "ledger.check_result",
    "aggregate": "core.build",
    "train": "models.training",
    "score": "scores.draft",
    "publish": "scores.published_edition",
}
STORED = """
    select (select count(*) from ledger.file), (select sum(rows_loaded) from ledger.file),
        (select count(*) from core.claim), (select count(*) from models.model),
        (select count(*) from scores.readmission), (select count(*) from scores.publication)
"""


@pytest.fixture(scope="module")
def old(new_site):
    """A site that has published one date with every scorer, and has a new delivery waiting."""
    site = new_site(debug=False)
    first_delivery(site)
    site.run("claims", OLD)
    later_delivery(site, "2024-01-30")
    site.before = everything(site)
    return site


@pytest.fixture
def site(old, copy_of):
    return copy_of(old)


@pytest.fixture(scope="module")
def result(old, copy_of):
    """What an undisturbed run publishes and stores."""
    site = copy_of(old)
    site.run("claims", NEW)
    assert everything(site) != old.before
    assert old.before["member_risk"]
    return state(site)


def make_due(site, table):
    """The build runs beside the checks, so it may have got through while they were stopped."""
    if table == LAST_WRITES["aggregate"]:
        run_as_admin(site.url, "delete from core.build")


def state(site):
    return everything(site), site.rows(STORED)


@pytest.mark.parametrize("steps", [["publish"], pytest.param(list(LAST_WRITES), marks=pytest.mark.slow)], ids=len)
def test_the_process_is_killed_in_the_middle_of_a_step(old, site, result, steps):
    command = [sys.executable, "-m", "claimwatch", "run", "--as-of", NEW]
    for step in steps:
        make_due(site, LAST_WRITES[step])
        with paused_before(site, LAST_WRITES[step]) as wait:
            process = subprocess.Popen(command, env=site.environment, cwd=site.folder)
            wait()
            process.kill()
            process.wait()
        assert everything(site) == old.before, step
    assert site.run("claims", NEW).status == "published"
    assert state(site) == result


def test_the_connection_is_lost_before_each_commit_in_turn(old, site, result):
    losses, allowed = 0, 0

    def cut_off(db):
        nonlocal allowed
        cursor = db.connection.cursor()
        cursor.execute("select pg_current_xact_id_if_assigned()")
        if cursor.fetchone()[0] and (allowed := allowed - 1) < 0:
            cursor.execute("select pg_terminate_backend(pg_backend_pid())")

    event.listen(Engine, "commit", cut_off)
    try:
        while losses < 100:
            try:
                site.run("claims", NEW)
                break
            except Unavailable:
                losses += 1
            assert everything(site) in (old.before, result[0])
            allowed = 1 + losses // 4  # some steps begin by repeating a small write
    finally:
        event.remove(Engine, "commit", cut_off)
    assert len(LAST_WRITES) <= losses < 100
    assert state(site) == result


def test_the_disk_fills_at_each_step(old, site, result):
    for table in LAST_WRITES.values():
        make_due(site, table)
        run_as_admin(
            site.url,
            "create function fill() returns trigger language plpgsql as"
            " $$ begin raise disk_full using message = 'No space left on device'; end $$",
            f"create trigger fill after insert or update on {table} for each row execute function fill()",
        )
        with pytest.raises(Unavailable, match=r"^The warehouse stopped the work \(No space left on device\)"):
            site.run("claims", NEW)
        run_as_admin(site.url, "drop function fill cascade")
        assert everything(site) == old.before, table
    site.run("claims", NEW)
    assert state(site) == result


def test_two_runs_start_at_once(site, result):
    with ThreadPoolExecutor() as pool, paused_before(site, "ledger.file") as wait:
        runs = [pool.submit(site.run, "claims", NEW) for _ in range(2)]
        wait(runs=2)
    assert sorted(run.result().status for run in runs) == ["published", "unchanged"]
    assert state(site) == result


def test_a_query_in_progress_neither_blocks_publishing_nor_changes(site, result):
    views = site.rows("select viewname from pg_views where schemaname = 'reporting'")
    with ThreadPoolExecutor() as pool, closing(psycopg2.connect(site.url, options="-c jit=off")) as reader:
        reader.set_session(isolation_level="repeatable read", readonly=True)
        cursor = reader.cursor()

        def read():
            cursor.execute(" union all ".join(f"select row::text from reporting.{view} as row" for (view,) in views))
            return sorted(cursor)

        seen = read()
        assert pool.submit(site.run, "claims", NEW).result(timeout=600).status == "published"
        assert read() == seen
    assert state(site) == result


def test_postgres_crashes_in_the_middle_of_publishing(old, result, tmp_path):
    server = LocalPostgres(tmp_path)
    site = replace(old, url=server.url("claimwatch"))
    try:
        hidden = (site.inbox / "claims/2024-01-30").rename(tmp_path / "2024-01-30")
        site.run("claims", OLD)
        hidden.rename(site.inbox / "claims/2024-01-30")
        with ThreadPoolExecutor() as pool, paused_before(site, LAST_WRITES["publish"]) as wait:
            run = pool.submit(site.run, "claims", NEW)
            wait()
            server.stop(mode="immediate")
            with pytest.raises(Unavailable, match="The warehouse is out of reach"):
                run.result()
            server.url("claimwatch")
        assert everything(site) == old.before
        site.run("claims", NEW)
        assert state(site) == result
    finally:
        server.stop()
        shutil.rmtree(server.folder.resolve())
