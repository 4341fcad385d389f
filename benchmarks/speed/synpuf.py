"""One whole DE-SynPUF sample, zipped, from its files to all its scores."""

from collections.abc import Iterator

from benchmarks.speed.bare_copy import bare_copy
from benchmarks.speed.harness import Bench, Line, timed


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.inbox("cms_synpuf")
    peer = timed(bare_copy, bench.empty_database("peer"), inbox / "cms_synpuf")
    bench.empty_database("peer")
    ours = bench.claimwatch("run", url=bench.warehouse(), inbox=inbox)
    yield Line("DE-SynPUF, files to all its scores", ours, "bare COPY", peer)
