"""One real Airflow, started by `claimwatch up`, over an inbox with a good source and a blocked one."""

import json
import os
import stat
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from tests.pipeline.small_plan import first_delivery
from tests.plan import deliver, line
from tests.published import everything
from tests.scheduler import NIGHTLY, eventually, running_airflow

MEMBER_ID = "MEMBER-4711"
STEPS = ("ingest", "check", "aggregate", "train", "score", "publish")


def fill(site):
    first_delivery(site)
    deliver(site, "2024-01-12", [line("C1"), line("C2"), line("C3", paid=MEMBER_ID)])
    header = "MemberID,AgeAtFirstClaim,Sex\n"
    site.put("hhp/Members.csv", header + f"1,{MEMBER_ID},F,one too many\n" * 20)


@pytest.fixture(scope="module")
def webhook():
    """It takes a message, and then answers too slowly ever to finish."""
    done = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.texts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            with suppress(OSError):
                while not done.wait(1):
                    self.wfile.write(b"H")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.texts = []
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        done.set()
        server.shutdown()


@pytest.fixture(scope="module")
def airflow(new_site, webhook):
    site = new_site()
    fill(site)
    alerts = "def call(context): open(f'{__file__}.out', 'a').write(context['ti'].task_id)"
    (site.folder / "alerts.py").write_text(alerts)
    variables = {
        "CLAIMWATCH_OPERATIONS__NOTIFY_URL": f"http://127.0.0.1:{webhook.server_port}",
        "CLAIMWATCH_OPERATIONS__NOTIFIER": "alerts:call",
        "CLAIMWATCH_DEBUG": "1",
        "PYTHONPATH": os.pathsep.join([str(site.folder), *filter(None, [os.environ.get("PYTHONPATH")])]),
    }
    with running_airflow(site, **variables) as airflow:
        yield airflow


@pytest.fixture(scope="module")
def tonight(airflow):
    """The run that the schedule starts."""
    [run] = airflow.finished(1)
    assert run["run_type"] == "scheduled"
    return run | {"day": run["logical_date"][:10], "tasks": airflow.tasks(run["dag_run_id"])}


def test_the_dag_publishes_the_same_rows_as_the_command(airflow, tonight, new_site):
    by_hand = new_site()
    fill(by_hand)
    by_hand.run("claims", tonight["day"])
    assert everything(airflow.site) == everything(by_hand)
    assert everything(by_hand)["readmission_risk_history"]


def test_a_blocked_source_fails_alone_and_is_not_retried_and_one_with_no_files_is_skipped(tonight):
    def states(source):
        return [tonight["tasks"][f"{source}.{step}"]["state"] for step in STEPS]

    assert states("claims") == ["success"] * 6
    assert states("hhp") == ["failed"] + ["upstream_failed"] * 5
    assert states("mimic3") == ["skipped"] * 6
    assert tonight["tasks"]["hhp.ingest"]["try_number"] == 1


def test_the_webhook_hears_of_the_failure_and_so_does_the_notifier_though_the_webhook_hangs(airflow, tonight, webhook):
    called = airflow.site.folder / "alerts.py.out"
    assert eventually(lambda: called.exists() and called.read_text()) == "hhp.ingest"
    [text] = eventually(lambda: webhook.texts)
    assert text.startswith(f"{NIGHTLY}: hhp.ingest failed in run {tonight['dag_run_id']}. hhp/Members.csv is blocked")


def test_each_task_ends_on_a_plain_line_and_the_run_shows_its_date(airflow, tonight):
    day = tonight["day"]
    lines = {name: airflow.last_line(tonight, name) for name in ("find_sources", "claims.ingest", "claims.publish")}
    assert lines == {
        "find_sources": f"As of {day}: of all sources, hhp, claims have files.",
        "claims.ingest": f"claims as of {day}: loaded 3 files: 250 rows, and 1 rejected.",
        "claims.publish": f"claims as of {day}: published.",
    }
    assert airflow.last_line(tonight, "hhp.ingest").startswith("hhp/Members.csv is blocked")
    assert (tonight["dag_run_id"], tonight["note"]) == (f"scheduled__{day}T00:00:00+00:00", f"As of {day}")


def test_a_backfill_from_chicago_is_of_the_dates_picked(airflow):
    picked = {"from_date": "2024-12-27T06:00:00.000Z", "to_date": "2024-12-30T05:59:59.999Z"}
    runs = airflow.api("POST", "backfills/dry_run", dag_id=NIGHTLY, **picked)["backfills"]
    assert [run["logical_date"] for run in runs] == [f"2024-12-{day}T00:00:00Z" for day in (27, 28, 29)]


def test_the_home_page_shows_no_fault(airflow):
    assert {part["status"] for part in airflow.api("GET", "monitor/health").values()} == {"healthy"}


def test_publishing_is_an_asset_event(airflow, tonight):
    [event] = airflow.api("GET", "assets/events")["asset_events"]
    assert (event["name"], event["extra"]) == (
        "claimwatch.claims.scores",
        {"as_of": tonight["day"], "status": "published"},
    )


def test_one_date_by_schedule_by_hand_and_by_backfill_is_the_same(airflow, tonight):
    before = airflow.site.row_versions()
    airflow.trigger(logical_date=f"{tonight['day']}T00:00:01Z", sources=["claims"])
    only = {"sources": ["claims"]}
    airflow.backfill(tonight["day"], tonight["day"], reprocess_behavior="completed", dag_run_conf=only)
    runs = airflow.finished(2)
    assert sorted((run["run_type"], run["state"]) for run in runs) == [("backfill", "success"), ("manual", "success")]
    for run in runs:
        result = airflow.api("GET", f"{airflow.path(run, 'claims.publish')}/xcomEntries/return_value")["value"]
        assert (result["as_of"], result["status"]) == (tonight["day"], "unchanged")
    [by_hand] = [run for run in runs if run["run_type"] == "manual"]
    assert airflow.last_line(by_hand, "claims.check").endswith(": no new delivery to check.")
    assert airflow.site.row_versions() == before


def test_no_patient_value_or_password_is_in_a_log_an_xcom_or_a_check_result(airflow, tonight, webhook, postgres):
    site, home = airflow.site, airflow.site.settings.home
    assert site.value("select count(*) from ledger.rejected_row where cells like :id", id=f"%{MEMBER_ID}%") == 1
    logs = [*(home / "airflow").rglob("*.log"), home / "postgres/data/server.log", postgres.data / "server.log"]
    kept = [log.read_text() for log in logs] + webhook.texts
    for run in airflow.finished(1):
        for step in STEPS:
            kept.append(airflow.api("GET", f"{airflow.path(run, f'claims.{step}')}/xcomEntries/return_value"))
    kept += site.rows("select * from reporting.quality_check") + site.rows("select * from reporting.load_audit")
    passwords = [
        airflow.password,
        urlsplit(site.url).password,
        json.loads((home / "postgres.json").read_text())["password"],
    ]
    assert "hhp/Members.csv is blocked" in str(kept)
    assert [secret for secret in (MEMBER_ID, *passwords) if secret in str(kept)] == []


def test_it_listens_on_loopback_only_wants_a_login_and_keeps_its_secrets_private(airflow):
    folder = airflow.site.settings.home / "airflow"
    supervisor = psutil.Process(json.loads((folder / "running.json").read_text())["pid"])
    listening = {
        tuple(found.laddr)
        for process in supervisor.children()
        for found in process.net_connections("tcp")
        if found.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", urlsplit(airflow.url).port)}
    assert httpx.get(f"{airflow.url}/api/v2/dags", trust_env=False, timeout=300).status_code == 401
    for name in ("airflow.cfg", "keys.json", "passwords.json"):
        assert stat.S_IMODE((folder / name).stat().st_mode) == 0o600


def test_up_again_prints_the_login_and_leaves_it_running(airflow):
    record = airflow.site.settings.home / "airflow/running.json"
    before, again = record.read_text(), airflow.site.cli("up").stdout
    assert all(part in again for part in (airflow.url, airflow.password, "already running, with other settings"))
    assert record.read_text() == before


def test_every_dag_is_there_and_documented(airflow):
    assert airflow.api("GET", "importErrors")["import_errors"] == []
    for name in (NIGHTLY, "claimwatch_retrain", "claimwatch_maintenance"):
        dag = airflow.api("GET", f"dags/{name}/details")
        assert dag["doc_md"].startswith("### ")
        assert not dag["is_paused"]
        assert all(param["description"] for param in dag["params"].values())
        assert all(task["execution_timeout"] for task in airflow.api("GET", f"dags/{name}/tasks")["tasks"])
