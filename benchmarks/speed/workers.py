"""A plan's first run by the DAG, on two Celery workers against one. Needs redis-server on the path."""

import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, datetime

import psutil

from benchmarks.speed.harness import Bench, Line, Timing
from benchmarks.speed.nights import generated
from claimwatch.services.airflow import LocalAirflow
from claimwatch.services.local import LOOPBACK, free_port
from claimwatch.services.supervisor import end
from tests.scheduler import NIGHTLY, running_airflow
from tests.site import Site

FIRST = date(2025, 6, 1)
SHARDED = ("aggregate", "train", "score")


def lines(bench: Bench) -> Iterator[Line]:
    inbox, site = generated(bench, FIRST), Site(bench.warehouse(), bench.folder)
    port, password = free_port(), secrets.token_hex()
    options = {
        "core": {"executor": "CeleryExecutor"},
        "celery": {"broker_url": f"redis://:{password}@{LOOPBACK}:{port}"},
    }
    variables = {
        "CLAIMWATCH_OPERATIONS__SHARD_MEMBERS": str(round(25_000 * min(bench.scale, 1))),
        "CLAIMWATCH_OPERATIONS__RETRIES": "0",
    }
    environment = LocalAirflow(site.settings).environment() | site.environment | variables
    timings = []
    with ExitStack() as stack:

        def add_worker(name: str) -> None:
            own = ["--celery-hostname", name, "--pid", bench.folder / name, "--concurrency", "1", "--skip-serve-logs"]
            stack.enter_context(_running([sys.executable, "-m", "airflow", "celery", "worker", *own], environment))

        redis = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--requirepass", password, "--save", ""]
        stack.enter_context(_running(redis, environment))
        airflow = stack.enter_context(running_airflow(site, options=options, **variables))
        add_worker("first")
        airflow.finished(1)  # today's run, which finds no inbox
        site.put("claims", inbox / "claims")
        for workers in (1, 2):
            bench.warehouse()
            airflow.trigger(NIGHTLY, f"{FIRST}T0{workers}:00:00Z")
            run = airflow.finished(1 + workers)[-1]
            assert run["state"] == "success"
            path = f"dags/{NIGHTLY}/dagRuns/{run['dag_run_id']}/taskInstances?state=success"
            tasks = airflow.api("GET", path)["task_instances"]
            own = {name: [task for task in tasks if task["task_id"] == f"claims.{name}_shard"] for name in SHARDED}
            timings.append(
                {"The first run": run["duration"]} | {f"Its {name} shards": _span(own[name]) for name in own}
            )
            if workers == 1:
                add_worker("second")
    for work, seconds in timings[1].items():
        yield Line(f"{work}, on two Celery workers", Timing(seconds), "one worker", Timing(timings[0][work]))


def _span(tasks: list[dict]) -> float:
    start, stop = min(task["start_date"] for task in tasks), max(task["end_date"] for task in tasks)
    return (datetime.fromisoformat(stop) - datetime.fromisoformat(start)).total_seconds()


@contextmanager
def _running(command: list, environment: dict[str, str]) -> Iterator[None]:
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        end([process, *process.children(recursive=True)])
