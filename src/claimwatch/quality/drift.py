"""Checks that a delivery looks like the ones before it, in size, dollars, blanks, settings and members found.

Dollars and blanks are compared within each setting, so a delivery with more hospital bills is not dearer for that.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from math import exp, sqrt
from statistics import median
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.quality.suites import Check
from claimwatch.quality.table_suites import unknown_name
from claimwatch.sources.declaration import Table
from claimwatch.warehouse.statements import execute, fragment, identifier

DELIVERIES = 8
LEAST_ROWS = 100
VOLUME_FACTOR = 5
DOLLARS_FACTOR = 2
SHARE_MARGIN = 0.1
MIX_MARGIN = 0.2
# The lines of a claim are alike, so shares vary more than those of independent rows.
STANDARD_ERRORS = 5
# What tells a line's setting before it is built into a claim, best first.
SETTING = {
    "bill_type": "'bill ' || left(bill_type, 2)",
    "facility_type": "'facility ' || facility_type",
    "place_of_service": "'place ' || place_of_service",
    "claim_type": "claim_type",
}
Files = Sequence[Row[Any]]


@dataclass
class Totals:
    """Of the lines of one setting."""

    rows: int = 0
    paid_rows: int = 0
    log_paid: float = 0
    filled: Counter[str] = field(default_factory=Counter)


Profile = dict[str, Totals]


def drift_checks(db: Connection, table: Table, earlier: Files, new: Files, found: list[Check]) -> Iterator[Check]:
    """For a table's files in one delivery, given what its suite found."""
    deliveries = [list(files) for _, files in groupby(earlier, lambda file: file.known_on)][-DELIVERIES:]
    before, rows = [file for files in deliveries for file in files], _rows(new)
    if rows and len(deliveries) == DELIVERIES:
        usual = median(map(_rows, deliveries))
        yield _check(table, "rows unlike the usual number", rows, rows, usual / VOLUME_FACTOR, usual * VOLUME_FACTOR)
    if min(rows, _rows(before)) < LEAST_ROWS:
        return
    yield from _members_found(db, table, [files[0].known_on for files in deliveries], found)
    if table.amount or table.references:  # a roster's changes are not like the roster
        now, pooled = _profile(db, table, new), _profile(db, table, before)
        if _setting(table):
            yield _mix(table, now, [pooled, *(_profile(db, table, files) for files in deliveries)])
        pairs = [(totals, pooled[setting]) for setting, totals in now.items() if setting in pooled]
        yield from _dollars(table, pairs)
        yield from _blanks(table, pairs)


def _members_found(db: Connection, table: Table, days: list[date], found: list[Check]) -> Iterator[Check]:
    for column, parent in table.references.items():
        name = unknown_name(column, parent)
        share = execute(db, "quality/drift/usual_share.sql", subject=table.name, name=name, days=days).scalar()
        for check in found:
            if check.check_name == name and share is not None:
                _, high = _bounds(share * check.rows_checked, check.rows_checked)
                yield _check(table, f"{name} more often than usual", check.observed, check.rows_checked, 0, high)


def _mix(table: Table, now: Profile, earlier: list[Profile]) -> Check:
    """It need only be like one of them, as a payer may send hospital and professional claims on different days."""
    rows = sum(totals.rows for totals in now.values())

    def surplus(other: Profile) -> float:
        scale = rows / max(1, sum(totals.rows for totals in other.values()))
        return sum(max(0, totals.rows - scale * other.get(setting, Totals()).rows) for setting, totals in now.items())

    allowed = MIX_MARGIN * rows + 2 * sqrt(rows)
    return _check(table, "lines outside the usual mix of settings", min(map(surplus, earlier)), rows, 0, allowed)


def _dollars(table: Table, pairs: list[tuple[Totals, Totals]]) -> Iterator[Check]:
    """By the geometric mean, which one large claim hardly moves."""
    paid = [(now, usual) for now, usual in pairs if usual.paid_rows]
    rows = sum(now.paid_rows for now, _ in paid)
    if rows >= LEAST_ROWS:
        excess = sum(now.log_paid - now.paid_rows * usual.log_paid / usual.paid_rows for now, usual in paid)
        words, percent = "dollars a line, in percent of the usual", 100 * exp(excess / rows)
        yield _check(table, words, percent, rows, 100 / DOLLARS_FACTOR, 100 * DOLLARS_FACTOR)
    if lines := sum(now.rows for now, _ in paid):
        expected = sum(now.rows * usual.paid_rows / usual.rows for now, usual in paid)
        yield _check(table, "lines with a payment, unlike the usual share", rows, lines, *_bounds(expected, lines))


def _blanks(table: Table, pairs: list[tuple[Totals, Totals]]) -> Iterator[Check]:
    rows = sum(now.rows for now, _ in pairs)
    for column in table.columns:
        filled = sum(now.filled[column.name] for now, _ in pairs)
        expected = sum(now.rows * usual.filled[column.name] / usual.rows for now, usual in pairs)
        if (filled or expected) and not column.needs_value:
            low, high = _bounds(expected, rows)
            words = f"blanks in {column.name}, unlike the usual share"
            yield _check(table, words, rows - filled, rows, rows - high, rows - low)


def _bounds(expected: float, rows: int) -> tuple[float, float]:
    """Around a count of rows. One that is a small share, such as the rows with a DRG, must still not all but vanish."""
    margin = SHARE_MARGIN * rows + STANDARD_ERRORS * sqrt(max(0, expected * (1 - expected / rows)))
    return max(expected - margin, expected / 10 if expected >= LEAST_ROWS else 0), min(expected + margin, rows)


def _profile(db: Connection, table: Table, files: Files) -> Profile:
    """Each file is counted once, when it is first needed."""
    file_ids = [file.file_id for file in files]
    if uncounted := execute(db, "quality/drift/uncounted.sql", file_ids=file_ids).scalars().all():
        execute(
            db,
            "quality/drift/count.sql",
            raw=identifier(f"raw.{table.name}"),
            file_ids=uncounted,
            setting=fragment(_setting(table) or "null"),
            amount=identifier(table.amount) if table.amount else None,
            names=[column.name for column in table.columns],
            counts=fragment(", ".join(f'count("{column.name}")' for column in table.columns)),
        )
    profile: Profile = defaultdict(Totals)
    for row in execute(db, "select * from ledger.file_profile where file_id = any(:ids)", ids=file_ids):
        totals = profile[row.setting]
        totals.rows += row.lines
        totals.paid_rows += row.paid_lines
        totals.log_paid += row.log_paid
        totals.filled.update(dict(zip(row.column_names, row.filled, strict=True)))
    return dict(profile)


def _setting(table: Table) -> str:
    names = {column.name for column in table.columns}
    return ", ".join(sql for name, sql in SETTING.items() if name in names)


def _rows(files: Files) -> int:
    return sum(file.rows_loaded for file in files)


def _check(table: Table, words: str, observed: float, rows: int, low: float, high: float) -> Check:
    return Check(table.name, words, round(observed), rows, "warning", round(low), round(high))
