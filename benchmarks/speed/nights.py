"""A plan's claims: the first run, some nights, a new month and a full resend; and the views in between."""

import csv
import resource
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import psutil

from benchmarks.speed import views
from benchmarks.speed.bare_copy import bare_copy
from benchmarks.speed.harness import Bench, Line, query, timed
from claimwatch import synthetic

PEER = "bare COPY of the first delivery"
FIRST, NIGHTS = date(2025, 6, 25), 3  # then two nights with no delivery, and the first of July
A_NIGHT = 0.001


def lines(bench: Bench) -> Iterator[Line]:
    inbox, url = generated(bench, FIRST), bench.warehouse()
    copied = timed(bare_copy, bench.empty_database("peer"), inbox / "claims")
    bench.empty_database("peer")

    def command(work: str, *arguments: object) -> Line:
        before = _used(bench, url)
        timing = bench.claimwatch(*arguments, url=url, inbox=inbox)
        postgres, own, stored = (after - then for after, then in zip(_used(bench, url), before, strict=True))
        query(url, "vacuum analyze")  # as autovacuum would by the next night
        query(url, "checkpoint")
        return Line(
            f"{work} (CPU {postgres:.3g} s Postgres, {own:.3g} s Python; {stored:,.0f} MB)", timing, PEER, copied
        )

    yield command("The first run", "run", "--as-of", FIRST)
    for _ in range(NIGHTS):
        day = synthetic.add_night(inbox, A_NIGHT)
        count = _thin(inbox / "claims" / str(day), max(1, round(bench.scale)))
        yield command(f"A night of {count:,} lines", "run", "--as-of", day)
    yield command("A night with no delivery, on which members leave", "run", "--as-of", day + timedelta(1))
    yield command("A night with no delivery and nobody due", "run", "--as-of", day + timedelta(2))
    claims = inbox / "claims" / str(synthetic.add_night(inbox, A_NIGHT)) / "medical_claim.csv"
    (pending := bench.folder / "pending.csv").write_text("".join(claims.read_text().splitlines(keepends=True)[:201]))
    yield command("`score` on 200 lines", "score", pending, "--as-of", day)
    yield from views.lines(url)
    synthetic.add_night(inbox, A_NIGHT)
    yield command("The first night of a month", "run", "--as-of", synthetic.add_night(inbox, A_NIGHT))
    yield command("A full resend", "run", "--as-of", synthetic.add_full_resend(inbox))
    shutil.rmtree(inbox)


def generated(bench: Bench, first_delivery: date) -> Path:
    """An inbox with a plan's history."""
    inbox = bench.folder / "nights"
    options = ["--scale", bench.scale, "--seed", bench.seed, "--end", first_delivery, "--nights", 0]
    bench.claimwatch("generate", "--out", inbox, "--source", "claims", *options)
    return inbox


def _thin(delivery: Path, times: int) -> int:
    """Keep one member in so many, so that a larger plan gets a delivery as large as at scale 1. Counts its lines."""
    counts = {}
    for path in delivery.glob("*.csv"):
        header, *rows = csv.reader(path.read_text().splitlines())
        kept = [row for row in rows if zlib.crc32(row[header.index("person_id")].encode()) % times == 0]
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([header, *kept])
        counts[path.stem] = len(kept)
    return counts["medical_claim"]


def _used(bench: Bench, url: str) -> tuple[float, float, float]:
    """So far: the CPU seconds of Postgres and of commands, and the megabytes stored."""
    server = psutil.Process(int((bench.postgres.data / "postmaster.pid").read_text().split()[0]))
    time.sleep(0.2)  # for the last sessions to end, when their time goes to the server's
    postgres = 0.0
    for process in [server, *server.children()]:
        with suppress(psutil.NoSuchProcess):
            postgres += sum(process.cpu_times()[:4])
    own = resource.getrusage(resource.RUSAGE_CHILDREN)
    return postgres, own.ru_utime + own.ru_stime, query(url, "select pg_database_size(current_database())")[0][0] / 1e6
