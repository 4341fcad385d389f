"""Load, type and check HHP."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.speed import steps
from benchmarks.speed.bare_copy import bare_copy, copy_frame
from benchmarks.speed.harness import Bench, Line, timed
from claimwatch.sources import hhp
from claimwatch.sources.declaration import Choice

WORK = "Load, type and check HHP"


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.inbox("hhp")
    ours = timed(steps.run_through, bench.warehouse(), inbox, "hhp", "CHECK")
    for name, peer in [("bare COPY", bare_copy), ("read_csv, Great Expectations, COPY", with_pandas)]:
        theirs = timed(peer, bench.empty_database("peer"), inbox / "hhp")
        assert theirs.result == ours.result, "the peer loaded other rows"
        yield Line(WORK, ours, name, theirs)


def with_pandas(url: str, folder: str) -> int:
    """The same tables, with the required cells, vocabularies and single-column keys checked in memory."""
    import great_expectations as gx
    from great_expectations import expectations as expect

    context = gx.get_context(mode="ephemeral")
    context.enable_analytics(False)
    rows = 0
    for path in sorted(Path(folder).rglob("*.csv")):
        [table] = [table for table in hhp.SOURCE.tables if table.match(path.stem) is not None]
        name, frame = path.stem.lower(), pd.read_csv(path, low_memory=False).rename(columns=str.lower)
        copy_frame(url, name, frame)
        suite = [expect.ExpectColumnValuesToBeUnique(column="memberid")] if table.key == ("member_id",) else []
        for column in table.columns:
            header = column.headers[0].lower()
            if column.required and not column.may_be_blank:
                suite.append(expect.ExpectColumnValuesToNotBeNull(column=header))
            if isinstance(column.kind, Choice):
                suite.append(expect.ExpectColumnValuesToBeInSet(column=header, value_set=list(column.kind.values)))
        batch = context.data_sources.pandas_default.read_dataframe(frame)
        assert batch.validate(gx.ExpectationSuite(name, suite), result_format="BOOLEAN_ONLY").success
        rows += len(frame)
    return rows
