"""What a person waits for at the terminal."""

from collections.abc import Iterator

from benchmarks.speed.harness import AS_OF, Bench, Line, Timing

UNDATED = ("cms_bsa", "hhp", "mimic3", "mimic4")


def lines(bench: Bench) -> Iterator[Line]:
    yield Line("`claimwatch demo`", bench.claimwatch("demo"))
    inbox, url = bench.folder / "undated", bench.warehouse()
    inbox.mkdir()
    for source in UNDATED:
        (inbox / source).symlink_to(bench.inbox(source, 0.05) / source)

    def usual(*arguments: object) -> Timing:
        runs = [bench.claimwatch(*arguments, url=url, inbox=inbox) for _ in range(3)]
        return sorted(runs, key=lambda run: run.seconds)[1]

    bench.claimwatch("run", "--as-of", AS_OF, url=url, inbox=inbox)
    yield Line("A night with nothing new, four undated sources", bench.claimwatch("run", url=url, inbox=inbox))
    yield Line("`claimwatch status`", usual("status"))
    yield Line("`claimwatch --help`", usual("--help"))
