"""Runs a suite of checks over counts, and stores the verdicts."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from typing import Any, Literal

from sqlalchemy import Connection

from claimwatch.errors import Blocked
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)
logging.getLogger("great_expectations").setLevel(logging.WARNING)  # its import alone logs a thousand lines


@dataclass(frozen=True)
class Check:
    """A count and the range that it should lie in; by default, a count of faults that should be zero."""

    subject: str
    check_name: str
    observed: int
    rows_checked: int
    severity: Literal["warning", "block"] = "block"
    low: float = 0
    high: float | None = 0


def run_suite(
    db: Connection, source: str, stage: str, dated_on: date | None, inputs: str, checks: Sequence[Check]
) -> None:
    """Judge the checks and store the results in place of that date's earlier ones for the same subjects."""
    place = {"source": source, "stage": stage, "dated_on": dated_on}
    execute(db, "quality/forget.sql", subjects=sorted({check.subject for check in checks}), **place)
    for check, passed in zip(checks, _verdicts(checks), strict=True):
        execute(db, "quality/record.sql", inputs=inputs, passed=passed, **asdict(check), **place)
        if not passed and check.severity == "warning":
            log.warning("%s: %s: %s (%s)", source, check.subject, check.check_name, f"{check.observed:,}")


def failure(db: Connection, source: str, stage: str, inputs: list[str]) -> Blocked | None:
    failed = execute(db, "quality/failed.sql", source=source, stage=stage, inputs=inputs).scalars().all()
    return Blocked(f"{source} failed a check on its {stage} rows: {'; '.join(failed)}.") if failed else None


def require_passed(db: Connection, source: str, stage: str, inputs: str) -> None:
    if blocked := failure(db, source, stage, [inputs]):
        raise blocked


def _verdicts(checks: Sequence[Check]) -> list[bool]:
    import great_expectations as gx
    import pandas as pd

    context = _context()  # a suite needs one to exist
    expectations = [
        gx.expectations.ExpectColumnValuesToBeBetween(column=f"c{i}", min_value=check.low, max_value=check.high)
        for i, check in enumerate(checks)
    ]
    counts = pd.DataFrame({f"c{i}": [check.observed] for i, check in enumerate(checks)})
    batch = context.data_sources.pandas_default.read_dataframe(counts)
    results = batch.validate(gx.ExpectationSuite("counts", expectations), result_format="BOOLEAN_ONLY").results
    passed = {result.expectation_config.kwargs["column"]: bool(result.success) for result in results}
    return [passed[column] for column in counts]


@cache
def _context() -> Any:
    """In memory, so that nothing is written to disk, and with no usage analytics."""
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
    )
    return gx.get_context(project_config=config, mode="ephemeral")
