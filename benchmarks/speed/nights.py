"""A plan's claims: the first run, some nights, a full resend, and the views after a year of nights."""

import shutil
from collections.abc import Iterator
from datetime import date, timedelta

from benchmarks.speed import views
from benchmarks.speed.bare_copy import bare_copy
from benchmarks.speed.harness import Bench, Line, Timing, query, timed
from claimwatch import synthetic

PEER = "bare COPY of the first delivery"
FIRST = date(2025, 6, 1)  # early in its month, so that the nights after it retrain nothing


def lines(bench: Bench) -> Iterator[Line]:
    inbox, url = bench.folder / "nights", bench.warehouse()
    options = ["--scale", bench.scale, "--seed", bench.seed, "--end", FIRST, "--nights", 0]
    bench.claimwatch("generate", "--out", inbox, "--source", "claims", *options)
    sizes = [_megabytes(url)]

    def run(as_of: date) -> Timing:
        timing = bench.claimwatch("run", "--as-of", as_of, url=url, inbox=inbox)
        sizes.append(_megabytes(url))
        query(url, "vacuum analyze")  # as autovacuum would by the next night
        return timing

    def grown() -> str:
        return f"stores {sizes[-1] - sizes[-2]:,.0f} MB"

    copied = timed(bare_copy, bench.empty_database("peer"), inbox / "claims")
    first = run(FIRST)
    yield Line(f"claims, first run ({grown()})", first, PEER, copied)
    night = run(synthetic.add_night(inbox, 0.01))
    yield Line(f"claims, a night that adds 1% and scores every member again ({grown()})", night, PEER, copied)
    night = run(day := synthetic.add_night(inbox, 0.001))
    yield Line(f"claims, a night that adds 0.1% ({grown()})", night, PEER, copied)
    yield Line("claims, a night with no delivery", run(day + timedelta(1)), PEER, copied)
    resend = run(synthetic.add_full_resend(inbox))
    yield Line(f"claims, a full resend ({grown()})", resend, PEER, copied)
    for arguments in (["status"], ["report"], ["export", "claim_anomaly", "--out", inbox / "claims.parquet"]):
        yield Line(f"claims, `claimwatch {arguments[0]}`", bench.claimwatch(*arguments, url=url, inbox=inbox))
    yield from views.lines(url)
    shutil.rmtree(inbox)


def _megabytes(url: str) -> float:
    return query(url, "select pg_database_size(current_database())")[0][0] / 1e6
