"""The queries of a dashboard."""

import time
from collections.abc import Iterator
from statistics import median

from benchmarks.speed.harness import Line, Timing, query

TOP = (
    "claim_queue where source = 'claims' and position <= 100",
    "claim_queue where source = 'claims' order by position limit 100",
    "care_list where source = 'claims' order by position limit 100",
    "member_risk where source = 'claims' and scorer = 'hospital_days' order by rank limit 100",
    "readmission_risk where source = 'claims' order by rank limit 100",
    "claim_anomaly where source = 'claims' and rank <= 100",
    "claim_anomaly where source = 'claims' and is_flagged and decision is null order by rank limit 100",
)
OF_A_MEMBER = ("claim", "claim_line", "claim_anomaly", "member_risk", "claim_anomaly_history", "member_risk_history")


def lines(url: str) -> Iterator[Line]:
    for rows in TOP:
        yield Line(rows, _median(url, [f"select * from reporting.{rows}"] * 5))
    everything = "claim_anomaly order by rank limit 100"
    yield Line(everything, _median(url, [f"select * from reporting.{everything}"]))
    members = query(url, "select member_id from reporting.readmission_risk order by stay_id limit 5")
    for view in OF_A_MEMBER:
        timing = _median(url, [f"select * from reporting.{view} where member_id = '{member}'" for (member,) in members])
        yield Line(f"One member in {view} ({timing.result:,} rows)", timing)


def _median(url: str, statements: list[str]) -> Timing:
    """Each on a new connection with the server's default settings, until the last row is fetched."""
    runs = []
    for sql in statements:
        start = time.perf_counter()
        rows = len(query(url, sql))
        runs.append((time.perf_counter() - start, rows))
    return Timing(median(seconds for seconds, _ in runs), result=median(rows for _, rows in runs))
