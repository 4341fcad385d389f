"""Every step on ten times the rows."""

import shutil
from collections.abc import Iterator

from benchmarks.speed import steps
from benchmarks.speed.harness import Bench, Line, Timing, timed
from claimwatch.pipeline import Step


def lines(bench: Bench) -> Iterator[Line]:
    for source in bench.sources:
        small, large = _steps(bench, source, 1), _steps(bench, source, 10)
        for step in Step:
            yield Line(f"{source}, {step.name.lower()} at ten times the scale", large[step], "the scale", small[step])


def _steps(bench: Bench, source: str, times: int) -> dict[Step, Timing]:
    inbox, url = bench.inbox(source, times), bench.warehouse()
    timings = {step: timed(steps.run_through, url, inbox, source, step.name) for step in Step}
    shutil.rmtree(inbox)
    return timings
