"""`run`, `status`, `train`, `models`, `up` and `down`, as an operator types them."""

import json
import shutil
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from claimwatch.cli import app
from claimwatch.services.local import free_port
from claimwatch.services.postgres import LocalPostgres
from tests.pipeline.small_plan import first_delivery, later_delivery

HEAVY = {"pandas", "numpy", "pyarrow", "sklearn", "xgboost", "great_expectations", "matplotlib", "airflow"}


def typed(site, *arguments, **variables):
    """The command in this process, which spares it the imports."""
    environment = site.environment | variables
    return CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)


def words(result):
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


@pytest.fixture(scope="module")
def running(new_site):
    site = new_site()
    first_delivery(site)
    later_delivery(site, "2024-01-14")
    site.put("hhp/Members.csv", "no,such,columns\n1,2,3\n")
    site.first_run = typed(site, "run", "--as-of", "2024-01-20")
    site.model_id = site.value("select model_id from reporting.model where scorer = 'readmission'")
    return site


def test_a_blocked_source_fails_the_run_after_the_others_are_published(running):
    assert running.first_run.exit_code == 1
    assert "claims: published as of 2024-01-20" in running.first_run.stdout
    assert "hhp: hhp/Members.csv is blocked" in running.first_run.stderr


def test_status_shows_freshness_models_and_problems(running):
    shown = words(typed(running, "status"))
    assert "claims 2024-01-20 2024-01-13 2024-01-14 published, stale for want of files" in shown
    assert f"claims {running.model_id}" in shown
    assert "hhp stopped" in shown
    assert "Problems source problem hhp hhp/Members.csv is blocked" in shown


@pytest.mark.parametrize("arguments", [["status"], ["run", "--source", "claims", "--as-of", "2024-01-20"]])
def test_with_nothing_new_no_heavy_library_is_loaded(running, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "claimwatch", *arguments]
    done = subprocess.run(command, env=running.environment, cwd=running.folder, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "sqlalchemy" in imported
    assert not imported & HEAVY


def test_models_are_trained_listed_shown_pinned_and_unpinned(running):
    model_id = running.model_id
    assert "claims: trained as of 2024-01-21 readmission: readmission-" in words(
        typed(running, "train", "--scorer", "readmission", "--as-of", "2024-01-21")
    )
    shown = words(typed(running, "models", "show", model_id))
    assert all(part in shown for part in ("why the baseline", "scikit-learn", "claims/2024-01-01/medical_claim.csv"))
    assert json.loads(typed(running, "models", "show", model_id, "--json").stdout)["seed"] == 0
    words(
        typed(
            running,
            "models",
            "pin",
            model_id,
            "--why",
            "[red]audit\x1b[2J",
            "--as-of",
            "2024-02-01",
            USER="ops",
            LOGNAME="ops",
        )
    )
    words(typed(running, "models", "unpin", model_id, "--why", "over", "--who", "audit team", "--as-of", "2024-02-03"))
    listed = words(typed(running, "models", "--scorer", "readmission"))
    assert f"claims {model_id} 2024-01-01" in listed
    assert listed.endswith(
        f"2024-02-01 pin {model_id} ops [red]audit [2J claims readmission 2024-02-03 unpin audit team over"
    )


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["run"], 1, "The inbox has no source"),
        (["run", "--as-of", "2999-01-01"], 2, "is in the future"),
        (["run", "--source", "clams"], 2, "There is no source 'clams'"),
        (["train"], 1, "No file to train on is loaded"),
        (["train", "--scorer", "luck"], 2, "There is no scorer 'luck'"),
        (["train", "--scorer", "readmission", "--source", "hhp"], 2, "There is no source 'hhp' for readmission"),
        (["models", "show", "nothing"], 2, "There is no model 'nothing'"),
        (["airflow", "dags", "list"], 2, "Start it with `claimwatch up`"),
        (["up", "--port", "70000"], 2, "operations.airflow_port"),
    ],
)
def test_a_mistake_gets_one_line(new_site, arguments, code, message):
    result = typed(new_site(), *arguments)
    [line] = result.stderr.splitlines()
    assert result.exit_code == code
    assert message in line


@pytest.mark.parametrize("command", ["run", "status", "up", "models"])
def test_a_warehouse_out_of_reach_gets_one_line(running, command):
    result = typed(running, command, CLAIMWATCH_DATABASE_URL=f"postgresql://owner@127.0.0.1:{free_port()}/warehouse")
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "The warehouse is out of reach" in line


def test_a_taken_port_gets_one_line_and_down_stops_what_was_started(site):
    try:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            result = typed(site, "up", "--port", taken.getsockname()[1])
        assert result.exit_code == 1
        assert result.stderr.endswith("is taken, so Airflow cannot start. Free it, or choose one with --port.\n")
    finally:
        stopped = words(typed(site, "down"))
        shutil.rmtree(LocalPostgres(site.settings.home).folder.resolve())
    assert stopped == "Airflow was not running. Postgres stopped."


def test_status_creates_no_warehouse(site):
    assert "no warehouse yet" in words(typed(site, "status", CLAIMWATCH_DATABASE_URL=""))
    assert not site.settings.home.exists()
