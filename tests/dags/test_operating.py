"""What an operator does with a running Airflow: backfills, retraining, retention and recovery."""

import shutil

import pytest

from claimwatch.services.local import free_port
from claimwatch.services.postgres import LocalPostgres
from claimwatch.warehouse.connection import locked
from tests.pipeline.pausing import paused_before
from tests.pipeline.small_plan import current, first_delivery, later_delivery
from tests.plan import deliver, line, span
from tests.published import everything
from tests.scheduler import NIGHTLY, Airflow, browser_page, eventually, running_airflow
from tests.site import Site

pytestmark = pytest.mark.slow

DAYS = [f"2024-01-{day}" for day in range(10, 15)]


def fill(site):
    first_delivery(site)
    for day in DAYS:
        later_delivery(site, day)
    return site


def dates(site):
    return [day for (day,) in site.rows("select as_of::text from scores.publication order by publication_id")]


def succeeded(runs):
    return all(run["state"] == "success" for run in runs)


def test_a_backfill_by_the_api_newest_first_beside_the_nightly_run(new_site):
    with running_airflow(fill(new_site())) as airflow:
        airflow.backfill(DAYS[0], DAYS[-1], run_backwards=True, max_active_runs=1)
        runs = airflow.finished(6)
    assert succeeded(runs)
    [today] = [run["logical_date"][:10] for run in runs if run["run_type"] == "scheduled"]
    assert [day for day in dates(airflow.site) if day != today] == DAYS[::-1]
    in_order = fill(new_site())
    for day in [*DAYS, today]:
        in_order.run("claims", day)
    assert everything(airflow.site) == everything(in_order)
    trained = airflow.site.rows("select distinct dated_on::text from reporting.model_training order by 1")
    assert trained == [("2024-01-01",), (f"{today[:8]}01",)]


@pytest.fixture(scope="module")
def airflow(new_site):
    variables = {
        "CLAIMWATCH_OPERATIONS__KEEP_HISTORY_DAYS": "30",
        "CLAIMWATCH_OPERATIONS__NIGHTLY_SCHEDULE": "0 2 * * 1-5",  # the last two of DAYS are a weekend
        "CLAIMWATCH_TIME_ZONE": "Pacific/Auckland",
    }
    with running_airflow(fill(new_site()), **variables) as airflow:
        assert succeeded(airflow.finished(1))
        yield airflow


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_backfill_by_the_form_in_a_browser_of_another_zone(airflow):
    runs, newest = len(airflow.finished(1)), current(airflow.site)
    with browser_page(time_zone="America/Chicago") as page:
        airflow.log_in(page)
        page.goto(f"{airflow.url}/dags/{NIGHTLY}")
        page.get_by_test_id("trigger-dag-button").click()
        page.get_by_text("Backfill", exact=True).click()
        for field, day in enumerate(DAYS[:2]):
            page.get_by_test_id("datetime-input").nth(field).click()
            page.get_by_placeholder("YYYY/MM/DD").fill(day.replace("-", "/"))
            page.get_by_text("Date Range").click()
            page.get_by_placeholder("HH:mm").wait_for(state="hidden")
        page.get_by_text("2 runs will be triggered").wait_for()
        page.get_by_text("without this tick, Sources and the other run parameters below are ignored").click()
        page.get_by_role("button", name="Run Backfill").click()
        backfilled = airflow.finished(runs + 2)[runs:]
    assert succeeded(backfilled)
    assert [run["dag_run_id"] for run in backfilled] == [f"backfill__{day}T02:00:00+13:00" for day in DAYS[:2]]
    assert all(run["conf"]["sources"] for run in backfilled)
    assert sorted(dates(airflow.site)[-2:]) == DAYS[:2]
    assert current(airflow.site) == newest


def test_a_backfill_by_the_command_line_takes_dates_in_the_configured_zone(airflow):
    runs = len(airflow.finished(1))
    # Airflow allows one backfill at a time, and closes the last one a while after its runs end.
    listed = f"backfills?dag_id={NIGHTLY}"
    eventually(lambda: all(backfill["completed_at"] for backfill in airflow.api("GET", listed)["backfills"]))
    period = ["--from-date", DAYS[2], "--to-date", DAYS[3], "--max-active-runs", 1]
    assert airflow.site.cli("airflow", "backfill", "create", "--dag-id", NIGHTLY, *period).returncode == 0
    assert succeeded(airflow.finished(runs + 2))
    assert dates(airflow.site)[-2:] == DAYS[2:4]


def test_the_retraining_dag_adds_a_model_for_its_date(airflow):
    airflow.trigger("claimwatch_retrain", f"{DAYS[4]}T00:00:00+13:00")
    assert succeeded(airflow.finished(1, "claimwatch_retrain"))
    trained = "select outcome from reporting.model_training where (scorer, dated_on) = ('readmission', :day)"
    assert airflow.site.value(trained, day=DAYS[4]) == "trained"
    last = airflow.last_line(airflow.finished(1, "claimwatch_retrain")[-1], "claims.readmission")
    assert f"It takes over at the next run as of {DAYS[4]} or later" in last


def test_the_maintenance_dag_applies_the_retention(airflow):
    airflow.site.run("claims", DAYS[4])
    before = dates(airflow.site)
    airflow.trigger("claimwatch_maintenance")
    assert succeeded(airflow.finished(1, "claimwatch_maintenance"))
    assert dates(airflow.site) == [max(before)]
    last = airflow.last_line(airflow.finished(1, "claimwatch_maintenance")[-1], "claims")
    assert last.startswith(f"claims: deleted {len(before) - 1} publications")


def test_a_mistyped_inbox_an_unmounted_one_and_a_lock_that_is_never_freed(site):
    deliver(site, "2024-02-01", [line("C1")], [span()])
    port = free_port()
    limits = {"RETRIES": "2", "RETRY_DELAY_SECONDS": "1", "TASK_TIMEOUT_HOURS": "0.05"}
    variables = {f"CLAIMWATCH_OPERATIONS__{name}": value for name, value in limits.items()}
    with running_airflow(site, CLAIMWATCH_INBOX=str(site.folder / "inbx"), **variables) as airflow:
        [run] = airflow.finished(1)
        assert run["state"] == "failed"
        assert airflow.last_line(run, "find_sources").endswith("inbx is not there.")

        site.cli("down")
        assert site.cli("up", "--port", port, **variables).returncode == 0
        airflow = Airflow(site, f"http://127.0.0.1:{port}", airflow.user, airflow.password)
        assert airflow.finished(2)[1]["state"] == "success"

        away = site.inbox.rename(site.folder / "away")
        site.inbox.mkdir()
        airflow.trigger()
        run = airflow.finished(3)[2]
        problem = site.value("select problem from reporting.freshness")
        assert airflow.last_line(run, "find_sources") == problem
        assert airflow.tasks(run["dag_run_id"])["find_sources"]["try_number"] == 3

        away.replace(site.inbox)
        with site.connect() as db, locked(db, "claims"):
            airflow.trigger()
            run = airflow.finished(4)[3]
        problem = site.value("select problem from reporting.freshness")
        assert airflow.last_line(run, "claims.ingest") == problem
        assert problem.endswith("longer than operations.task_timeout_hours.")


def test_a_run_outlives_a_restart_of_postgres(site):
    """Airflow's own database is on the same server as the warehouse here, as it is by default."""
    server = LocalPostgres(site.settings.home)
    variables = {"CLAIMWATCH_DATABASE_URL": "", "CLAIMWATCH_OPERATIONS__RETRY_DELAY_SECONDS": "5"}
    with running_airflow(fill(site), **variables) as airflow:
        local = Site(server.url("claimwatch"), site.folder)
        with paused_before(local, "scores.published_edition") as wait:
            wait()
            server.stop()
            server.url("claimwatch")
        eventually(lambda: dates(local))
        [run] = airflow.finished(1)
        assert run["state"] == "success"
        assert airflow.tasks(run["dag_run_id"])["claims.publish"]["try_number"] > 1
        site.run("claims", run["logical_date"][:10])
        assert everything(local) == everything(site)


@pytest.mark.parametrize("name", ["all sources", "medicare", "cms_synpuf_all_files"])
def test_the_dag_and_the_command_agree_on_the_publishers_files(new_site, data, name):
    by_dag, by_hand = new_site(), new_site()
    if name == "all sources":
        for source in ("cms_synpuf", "cms_bsa", "mimic3", "mimic4"):
            by_dag.put(source, data / source)
        assert by_dag.cli("generate", "--out", by_dag.inbox, "--source", "hhp", "--scale", 0.02).returncode == 0
    elif name == "medicare":
        by_dag.put("cms_rif", data / "cms_rif")
        assert by_dag.cli("generate", "--out", by_dag.inbox, "--source", "cms_cclf", "--scale", 0.01).returncode == 0
    else:
        by_dag.put("cms_synpuf", data / name)
    with running_airflow(by_dag) as airflow:
        [run] = airflow.finished(1)
    assert run["state"] == "success"
    assert by_hand.cli("run", "--inbox", by_dag.inbox, "--as-of", run["logical_date"][:10]).returncode == 0
    assert everything(by_dag) == everything(by_hand)
    assert everything(by_hand)["readmission_risk_history"]


def test_up_refuses_a_schedule_that_is_no_cron_line(site):
    with (
        pytest.raises(AssertionError, match=r"Error: A DAG cannot be built from these settings: .*"),
        running_airflow(site, CLAIMWATCH_OPERATIONS__NIGHTLY_SCHEDULE="at bedtime"),
    ):
        pass
