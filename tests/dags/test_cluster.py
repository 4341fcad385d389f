"""docker-compose.yaml: what it declares, and its own commands and variables run as processes over an S3 inbox."""

import base64
import json
import os
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import httpx
import psutil
import pytest

from claimwatch.bundle import ROOT
from claimwatch.services.local import free_port
from claimwatch.services.supervisor import end
from tests.published import everything
from tests.scheduler import NIGHTLY, Airflow, eventually
from tests.site import Site, run_as_admin

pytestmark = pytest.mark.slow

PASSWORDS = ("POSTGRES", "WAREHOUSE", "AIRFLOW_DATABASE", "REDIS", "ADMIN")
SECRETS = {f"{name}_PASSWORD": secrets.token_hex(32) for name in PASSWORDS} | {
    "AIRFLOW_SECRET_KEY": secrets.token_hex(32),
    "AIRFLOW_JWT_SECRET": secrets.token_hex(32),
    "AIRFLOW_FERNET_KEY": base64.urlsafe_b64encode(os.urandom(32)).decode(),
}
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
EXTRAS = {"sslmode": "disable", "connect_timeout": 30, "options": "-c geqo=off"}
SOURCES = ("claims", "hhp", "mimic4")


def compose_config(folder, variables):
    """The file as Compose reads it, in a folder with no developer's .env."""
    for tool in (["docker", "compose"], ["docker-compose"]):
        usage = (
            subprocess.run([*tool, "config", "--help"], capture_output=True).stdout if shutil.which(tool[0]) else b""
        )
        if b"--format" in usage:
            command = [*tool, "-f", shutil.copy(ROOT / "docker-compose.yaml", folder), "config", "--format", "json"]
            return subprocess.run(command, env={"PATH": PATH} | variables, capture_output=True, text=True)
    pytest.skip("Docker Compose 2 or later is not installed")


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(tmp_path, name):
    assert f"{name} is missing a value" in compose_config(tmp_path, SECRETS | {name: ""}).stderr


def test_ports_are_on_loopback_and_every_server_has_a_health_check(tmp_path):
    services = json.loads(compose_config(tmp_path, SECRETS).stdout)["services"]
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"] * 2
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["init"]


@contextmanager
def running(command, home, variables, working_dir=None):
    """A stand-in for a container: a process with a home and a host name of its own, and no other variables."""
    home.mkdir(exist_ok=True)
    folder = working_dir or home
    with (home / "output.log").open("ab") as log:
        process = psutil.Popen(command, env=environment(home, variables), cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            end([process, *process.children(recursive=True)])


def environment(home, variables):
    own = {"HOME": home, "AIRFLOW_HOME": home, "CLAIMWATCH_HOME": home / "claimwatch", "HOSTNAME": home.name}
    # These choose the arithmetic and the code, which must be the same on both sides of a comparison.
    machine = {
        name: value for name, value in os.environ.items() if name.startswith(("OMP_", "OPENBLAS_", "PYTHONPATH"))
    }
    return {"PATH": PATH} | machine | {name: str(value) for name, value in own.items()} | variables


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success


@pytest.fixture
def s3(tmp_path):
    """The variables that reach a local S3 server, and no other."""
    pytest.importorskip("moto")
    port = free_port()
    with running(["moto_server", "-H", "127.0.0.1", "-p", str(port)], tmp_path / "s3", {}):
        eventually(lambda: answers(f"http://127.0.0.1:{port}"))
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed")
def test_two_celery_workers_on_an_s3_inbox_publish_the_same_rows_as_one_machine(site, postgres, s3, tmp_path):
    for source in SOURCES:
        assert site.cli("generate", "--out", site.inbox, "--source", source, "--scale", 0.01).returncode == 0
    upload = f"import s3fs; s3 = s3fs.S3FileSystem(); s3.mkdir('inbox'); s3.put('{site.inbox}/', 'inbox/', True)"
    subprocess.run([sys.executable, "-c", upload], env=environment(tmp_path, s3), check=True)

    (tmp_path / "claimwatch.toml").write_text('time_zone = "America/Los_Angeles"\noperations.shard_members = 400')
    server, redis, api = urlsplit(postgres.url("postgres")), free_port(), free_port()
    text = compose_config(tmp_path, SECRETS | {"INBOX_URL": "s3://inbox", "WORKER_CONCURRENCY": "1"}).stdout
    for in_compose, here in {
        "postgres:5432": f"127.0.0.1:{server.port}",
        "redis:6379": f"127.0.0.1:{redis}",
        "api-server:8080": f"127.0.0.1:{api}",
        "127.0.0.1:8080": f"127.0.0.1:{api}",
        "/opt/claimwatch": str(ROOT),
        "$$": "$",
    }.items():
        text = text.replace(in_compose, here)
    config = json.loads(text)
    services = config["services"]
    services["redis"]["command"] += ["--bind", "127.0.0.1", "--port", str(redis)]
    run_as_admin(server.geturl(), *config["configs"]["databases"]["content"].splitlines())
    loopback = {"AIRFLOW__API__HOST": "127.0.0.1", "AIRFLOW__API__PORT": str(api)}

    url = services["worker"]["environment"]["CLAIMWATCH_DATABASE_URL"]
    # The second worker is set up as someone else's would be: with copied DAGs, and a connection for the warehouse.
    copied = shutil.copytree(ROOT / "dags", tmp_path / "their dags")
    special = {
        "api-server": {"AIRFLOW_CONN_CLAIMWATCH": f"{url}?{urlencode({'__extra__': json.dumps(EXTRAS)})}"},
        "worker2": {"CLAIMWATCH_DATABASE_URL": "", "AIRFLOW__CORE__DAGS_FOLDER": str(copied)},
    }

    def variables(name, number=""):
        return services[name]["environment"] | s3 | loopback | special.get(f"{name}{number}", {})

    def container(name, number=""):
        mounts = {volume["target"]: volume["source"] for volume in services[name].get("volumes", [])}
        working_dir = mounts.get(services[name].get("working_dir"))
        return running(services[name]["command"], tmp_path / f"{name}{number}", variables(name, number), working_dir)

    def is_healthy(name, number=""):
        kind, *test = services[name]["healthcheck"]["test"]
        own = environment(tmp_path / f"{name}{number}", variables(name))
        return not subprocess.run(test, shell=kind == "CMD-SHELL", env=own, capture_output=True).returncode

    with ExitStack() as stack:
        with container("init") as init:
            assert init.wait() == 0
        for name in ("redis", "api-server", "scheduler", "dag-processor", "triggerer"):
            stack.enter_context(container(name))
        eventually(lambda: is_healthy("api-server"))
        for number in (1, 2):
            stack.enter_context(container("worker", number))
        cluster = Site(url, tmp_path)
        airflow = Airflow(cluster, f"http://127.0.0.1:{api}", "admin", SECRETS["ADMIN_PASSWORD"])
        eventually(lambda: airflow.api("GET", "dags")["total_entries"] == 3)
        for checked in [("scheduler",), ("dag-processor",), ("triggerer",), ("worker", 1), ("worker", 2)]:
            eventually(partial(is_healthy, *checked), seconds=180)
        [run] = airflow.finished(1)
        assert run["state"] == "success"
        tasks = airflow.tasks(run["dag_run_id"])
        assert {tasks[f"claims.{step}_shard"]["state"] for step in ("aggregate", "train", "score")} == {"success"}
        picked = {"from_date": "2024-01-10", "to_date": "2024-01-14"}
        planned = airflow.api("POST", "backfills/dry_run", dag_id=NIGHTLY, **picked)["backfills"]
        assert [each["logical_date"][:10] for each in planned] == [f"2024-01-{day}" for day in range(10, 15)]
        assert cluster.rows("select distinct time_zone from ledger.source_state") == [("America/Los_Angeles",)]

    assert site.cli("run", "--as-of", run["logical_date"][:10]).returncode == 0
    assert everything(cluster) == everything(site)
    assert sorted(cluster.rows("select distinct source from reporting.publication")) == [(name,) for name in SOURCES]
    for number in (1, 2):
        assert list((tmp_path / f"worker{number}/logs").glob("dag_id=claimwatch_nightly/*/task_id=*.*"))
        assert not (tmp_path / f"worker{number}/claimwatch").exists()
    logs = "".join(log.read_text() for log in tmp_path.rglob("*.log"))
    assert [name for name, secret in SECRETS.items() if secret in logs] == []
