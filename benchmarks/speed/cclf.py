"""Load, type and check an ACO's first CCLF set, which has 36 months of claims."""

import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import psycopg2

from benchmarks.speed import steps
from benchmarks.speed.harness import AS_OF, Bench, Line, timed

WORK = "Load, type and check a CCLF history"
FULL_LIST = 1.2
"""Some members join after the first set, so it takes this scale for that to list 40,000."""


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.folder / "cclf"
    options = ["--scale", bench.scale * FULL_LIST, "--seed", bench.seed, "--end", AS_OF, "--months", 0]
    bench.claimwatch("generate", "--out", inbox, "--source", "cms_cclf", *options)
    ours = timed(steps.run_through, bench.warehouse(), inbox, "cms_cclf", "CHECK")
    theirs = timed(copy_lines, bench.empty_database("peer"), inbox / "cms_cclf")
    assert theirs.result == ours.result + 1, "the peer loaded other rows than ours and the summary's header"
    yield Line(WORK, ours, "bare COPY of its lines", theirs)


def copy_lines(url: str, folder: str) -> int:
    """Each record of the zip into one text column, not even split into fields."""
    [path], rows = Path(folder).glob("*/*"), 0
    with closing(psycopg2.connect(url)) as connection, zipfile.ZipFile(path) as archive:
        cursor = connection.cursor()
        cursor.execute("create table record (line text)")
        connection.commit()
        for name in archive.namelist():
            with archive.open(name) as file:
                cursor.copy_expert("copy record from stdin", file, size=1 << 18)
            rows += cursor.rowcount
            connection.commit()
    return rows
