"""Load, type and check HHP."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sqlalchemy import create_engine

from benchmarks.speed import steps
from benchmarks.speed.bare_copy import bare_copy
from benchmarks.speed.harness import Bench, Line, timed
from claimwatch.sources import hhp
from claimwatch.sources.declaration import Choice

WORK = "Load, type and check HHP"


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.inbox("hhp")
    ours = timed(steps.run_through, bench.warehouse(), inbox, "hhp", "CHECK")
    for name, peer in [("bare COPY", bare_copy), ("read_csv, to_sql, Great Expectations", with_pandas)]:
        theirs = timed(peer, bench.empty_database("peer"), inbox / "hhp")
        assert theirs.result == ours.result, "the peer loaded other rows"
        yield Line(WORK, ours, name, theirs)


def with_pandas(url: str, folder: str) -> int:
    """The same tables, with the required cells, vocabularies and single-column keys checked in Postgres."""
    import great_expectations as gx
    from great_expectations import expectations as expect

    url = url.replace("postgresql://", "postgresql+psycopg2://")
    context = gx.get_context(mode="ephemeral")
    context.enable_analytics(False)
    database, rows = context.data_sources.add_postgres("peer", connection_string=url), 0
    for path in sorted(Path(folder).rglob("*.csv")):
        [table] = [table for table in hhp.SOURCE.tables if table.match(path.stem) is not None]
        name, frame = path.stem.lower(), pd.read_csv(path, low_memory=False).rename(columns=str.lower)
        frame.to_sql(name, create_engine(url), index=False, chunksize=50_000)
        suite = [expect.ExpectColumnValuesToBeUnique(column="memberid")] if table.key == ("member_id",) else []
        for column in table.columns:
            header = column.headers[0].lower()
            if column.required and not column.may_be_blank:
                suite.append(expect.ExpectColumnValuesToNotBeNull(column=header))
            if isinstance(column.kind, Choice):
                suite.append(expect.ExpectColumnValuesToBeInSet(column=header, value_set=list(column.kind.values)))
        batch = database.add_table_asset(name, table_name=name).add_batch_definition_whole_table(name).get_batch()
        assert batch.validate(gx.ExpectationSuite(name, suite), result_format="BOOLEAN_ONLY").success
        rows += len(frame)
    return rows
