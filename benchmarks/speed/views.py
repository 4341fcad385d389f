"""The queries of a dashboard, on a warehouse whose history has been filled out to a year."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.speed.harness import Line, Timing, query

TOP = (
    ("claim_anomaly", ""),
    ("claim_anomaly", " and is_flagged and decision is null"),
    ("claim_new_flag", ""),
    ("provider_anomaly", ""),
    ("member_risk", " and scorer = 'hospital_days'"),
    ("readmission_risk", ""),
)
HISTORIES = ("member_risk_history", "readmission_risk_history", "claim_anomaly_history")


def lines(url: str) -> Iterator[Line]:
    query(url, Path(__file__).with_name("year_of_nights.sql").read_text())
    query(url, "vacuum analyze")
    yield from dashboard(url)


def dashboard(url: str) -> Iterator[Line]:
    for view, where in TOP:
        sql = f"select * from reporting.{view} where source = 'claims'{where} order by rank limit 100"
        yield Line(f"Top 100 of {view}{where}", _median(url, [sql] * 5))
    members = query(url, "select member_id from reporting.readmission_risk order by stay_id limit 5")
    for view in HISTORIES:
        each = [f"select * from reporting.{view} where member_id = '{member}' order by as_of" for (member,) in members]
        timing = _median(url, each)
        yield Line(f"One member in {view} ({timing.result:,} rows)", timing)


def _median(url: str, statements: list[str]) -> Timing:
    """Each on a new connection with the server's default settings, until the last row is fetched."""
    runs = []
    for sql in statements:
        start = time.perf_counter()
        rows = len(query(url, sql))
        runs.append((time.perf_counter() - start, rows))
    return Timing(median(seconds for seconds, _ in runs), result=median(rows for _, rows in runs))
