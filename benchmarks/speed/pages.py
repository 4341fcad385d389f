"""The CPU time of each page, with Postgres's, among a million claims. Airflow's check of the login is left out."""

import html
import re
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil
from fastapi.testclient import TestClient

from benchmarks.speed.harness import AS_OF, Bench, Line, Timing, query
from claimwatch.web.app import build_app
from claimwatch.web.visit import User

MILLION_CLAIMS = 0.6
RUNS = 7
LISTS = ("queue", "calls", "providers", "worklists", "overview", "models", "monitoring")


def lines(bench: Bench) -> Iterator[Line]:
    url = bench.warehouse()
    bench.claimwatch("run", "--as-of", AS_OF, url=url, inbox=bench.inbox("claims", MILLION_CLAIMS))
    yield from pages(url, psutil.Process(int((bench.postgres.data / "postmaster.pid").read_text().split()[0])))


def pages(url: str, server: psutil.Process) -> Iterator[Line]:
    def cpu() -> float:
        time.sleep(0.2)  # a connection's time counts once the server has seen it end
        return time.process_time() + server.cpu_times().children_user + server.cpu_times().children_system

    query(url, Path(__file__).with_name("worked.sql").read_text())
    query(url, "vacuum analyze")
    [(claims,)] = query(url, "select count(*) from reporting.claim")
    client = TestClient(build_app(lambda: User("timer", ["admin"]), lambda settings: url))
    addresses = {page: [page] * RUNS for page in LISTS}
    for subject, listing in (("claim", "queue"), ("member", "calls"), ("provider", "providers")):
        links = re.findall(rf'href="({subject}\?[^"]+)"', client.get(listing).text)
        addresses[subject] = [html.unescape(link) for link in links[:RUNS]]
    for page, each in addresses.items():
        seconds = []
        for address in each:
            start = cpu()
            client.get(address).raise_for_status()
            seconds.append(cpu() - start)
        yield Line(f"The page {page}, among {claims:,} claims (first: {seconds[0]:.2f} s)", Timing(median(seconds)))
