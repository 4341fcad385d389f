"""Each page in the browser, on a plan of about a million claims. Airflow's check of the login is not in it."""

import html
import re
import time
from collections.abc import Iterator
from statistics import median

from fastapi.testclient import TestClient

from benchmarks.speed.harness import AS_OF, Bench, Line, Timing, query
from claimwatch.web.app import build_app
from claimwatch.web.visit import User

MILLION_CLAIMS = 0.6
RUNS = 7
LISTS = ("queue", "queue?kind=Duplicate&page=3", "calls", "providers", "worklists", "overview", "models", "monitoring")


def lines(bench: Bench) -> Iterator[Line]:
    url = bench.warehouse()
    bench.claimwatch("run", "--as-of", AS_OF, url=url, inbox=bench.inbox("claims", MILLION_CLAIMS))
    query(url, "vacuum analyze")
    yield from pages(url)


def pages(url: str) -> Iterator[Line]:
    [(claims,)] = query(url, "select count(*) from reporting.claim")
    client = TestClient(build_app(lambda: User("timer", ["admin"]), lambda settings: url))
    addresses = {page: [page] * RUNS for page in LISTS}
    for subject, listing in (("claim", "queue"), ("member", "calls"), ("provider", "providers")):
        links = re.findall(rf'href="({subject}\?[^"]+)"', client.get(listing).text)
        addresses[subject] = [html.unescape(link) for link in links[:RUNS]]
    for page, each in addresses.items():
        seconds = []
        for address in each:
            start = time.perf_counter()
            client.get(address).raise_for_status()
            seconds.append(time.perf_counter() - start)
        yield Line(f"The page {page}, among {claims:,} claims (first: {seconds[0]:.2f} s)", Timing(median(seconds)))
