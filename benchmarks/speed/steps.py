"""claimwatch's own steps, as functions that the harness can time."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.speed.harness import AS_OF
from claimwatch import pipeline
from claimwatch.core.snapshot import Snapshot
from claimwatch.settings import Settings
from claimwatch.warehouse.statements import execute


def run_through(url: str, inbox: str, source: str, step: str) -> int:
    """Run up to a step, and return the number of rows loaded."""
    settings = Settings(inbox=inbox)
    with pipeline.warehouse(url, settings) as db:
        pipeline.run(db, settings, source, AS_OF, pipeline.Step[step])
        return int(execute(db, "select sum(rows_loaded) from ledger.live_file").scalar_one())


@contextmanager
def snapshot(url: str, source: str) -> Iterator[Snapshot]:
    settings = Settings()
    with pipeline.warehouse(url, settings) as db, pipeline.loaded(db, settings, source, AS_OF) as found:
        yield found
