"""The nightly DAG under a real scheduler: a backfill of 30 nights, the last of which begins a month."""

import time
from collections.abc import Iterator
from datetime import date, timedelta

from benchmarks.speed.bare_copy import bare_copy
from benchmarks.speed.harness import Bench, Line, Timing, timed
from benchmarks.speed.nights import A_NIGHT, PEER, generated
from claimwatch import synthetic
from tests.scheduler import running_airflow
from tests.site import Site

FIRST, NIGHTS = date(2025, 6, 1), 30


def lines(bench: Bench) -> Iterator[Line]:
    inbox, site = generated(bench, FIRST), Site(bench.warehouse(), bench.folder)
    copied = timed(bare_copy, bench.empty_database("peer"), inbox / "claims")
    bench.claimwatch("run", "--as-of", FIRST, url=site.url, inbox=inbox)
    for _ in range(NIGHTS):
        synthetic.add_night(inbox, A_NIGHT)
    with running_airflow(site, CLAIMWATCH_OPERATIONS__RETRIES="0") as airflow:
        airflow.finished(1)  # today's run, which finds no inbox
        site.put("claims", inbox / "claims")
        start = time.perf_counter()
        airflow.backfill(FIRST + timedelta(1), FIRST + timedelta(NIGHTS))
        assert {run["state"] for run in airflow.finished(1 + NIGHTS)[1:]} == {"success"}
        yield Line(f"A backfill of {NIGHTS} nights, by the DAG", Timing(time.perf_counter() - start), PEER, copied)
