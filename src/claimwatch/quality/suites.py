"""Judges checks, and stores the verdicts."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Literal

from sqlalchemy import Connection

from claimwatch.errors import Blocked
from claimwatch.quality.expectations import expect, validate
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)

ON_A_COUNT = "column_max_to_be_between"


@dataclass(frozen=True)
class Check:
    """A count and the range that it should lie in; by default, a count of faults that should be zero."""

    subject: str
    check_name: str
    observed: int
    rows_checked: int
    severity: Literal["warning", "block"] = "block"
    low: float | None = 0
    high: float | None = 0
    suite: str = ""
    expectation: str = f"expect_{ON_A_COUNT}"
    passed: bool | None = None
    """Set already where an expectation was run on the rows themselves."""
    can_be_accepted: bool = False
    """Accepting its delivery makes it a warning."""


def run_suite(
    db: Connection, source: str, stage: str, dated_on: date | None, inputs: str, checks: Sequence[Check]
) -> list[Check]:
    """Judge the checks and store the results in place of that date's earlier ones for the same subjects."""
    place = {"source": source, "stage": stage, "dated_on": dated_on}
    execute(db, "quality/forget.sql", subjects=sorted({check.subject for check in checks}), **place)
    judged = [check for check in checks if check.passed is not None]
    judged += _judged(f"claimwatch.{source}.{stage}", [check for check in checks if check.passed is None])
    for check in judged:
        execute(db, "quality/record.sql", inputs=inputs, **asdict(check), **place)
        if not check.passed and check.severity == "warning":
            log.warning("%s: %s: %s (%s)", source, check.subject, check.check_name, f"{check.observed:,}")
    return judged


def failure(db: Connection, source: str, stage: str, inputs: list[str]) -> Blocked | None:
    failed = execute(db, "quality/failed.sql", source=source, stage=stage, inputs=inputs).scalars().all()
    return Blocked(f"{source} failed a check on its {stage} rows: {'; '.join(failed)}.") if failed else None


def require_passed(db: Connection, source: str, stage: str, inputs: str) -> None:
    if blocked := failure(db, source, stage, [inputs]):
        raise blocked


def _judged(suite: str, checks: list[Check]) -> list[Check]:
    """Counts that SQL has worked out are judged as one row, with a column for each."""
    if not checks:
        return []
    import pandas as pd

    columns = {f"{n}. {check.subject}: {check.check_name}": check for n, check in enumerate(checks, 1)}
    counts = pd.DataFrame({name: [check.observed] for name, check in columns.items()})
    expectations = [
        expect(ON_A_COUNT, check.check_name, column=name, min_value=check.low, max_value=check.high)
        for name, check in columns.items()
    ]
    verdicts = zip(checks, validate(counts, suite, expectations), strict=True)
    return [replace(check, suite=suite, passed=verdict.passed) for check, verdict in verdicts]
