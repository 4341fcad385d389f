"""The nightly DAG under a real scheduler, beside the command, on one source."""

from collections.abc import Iterator

from benchmarks.speed.harness import Bench, Line, Timing
from tests.scheduler import NIGHTLY, running_airflow
from tests.site import Site

SHARE = 0.1


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.inbox("claims", SHARE)
    command = bench.claimwatch("run", url=bench.warehouse(), inbox=inbox)
    site = Site(bench.warehouse(), bench.folder / "site")
    site.put("claims", inbox / "claims")
    with running_airflow(site, paused=True) as airflow:
        airflow.api("PATCH", f"dags/{NIGHTLY}", is_paused=False)
        [first] = airflow.finished(1)
        assert first["state"] == "success"
    yield Line(
        f"The nightly DAG, first run of claims at {SHARE:g} of the scale",
        Timing(first["duration"]),
        "the command",
        command,
    )
