"""The suite for what a build made of new deliveries: contradicted conventions, and the guard against losing data."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.errors import Blocked
from claimwatch.quality.suites import Check, run_suite
from claimwatch.settings.ingest import Ingest
from claimwatch.warehouse.statements import avoiding, execute

STAGE = "aggregated"
# Voids, replacements and ends of spans are stated outright, so it takes more of them to raise a doubt.
STATED_FLOORS = 4
CONTRADICTIONS = {
    "repeated totals": "has {form} claims with one amount on every line. If that is the claim's total, set"
    ' claim_amounts = ["{form}"] in a mapping of its files; if each line was paid it, set claim_amounts = []',
    "line amounts": "has {form} claims whose lines differ in amount, though claim_amounts says that each repeats the"
    " claim's total. Take that type out of claim_amounts",
    "top-ups": "has lines sent again with a small part of their amount and no replacement code. If they add up, set"
    ' rows = "transactions" in a mapping of its files; if each restates its line, set rows = "claims"',
    "whole replacements": 'has replacements that pay their lines in full with no reversal, which rows = "transactions"'
    ' would add up. Set rows = "claims"',
    "paid though denied": "has claims that are denied, or have frequency code 0, and yet have a payment. Say what"
    " claim_status or claim_frequency_code means with `values` in a mapping of its files",
}
Checks = dict[date | None, list[Check]]


def note_state(db: Connection, source: str, built: list[int], file_ids: list[int]) -> None:
    """Before a build, and in its transaction."""
    execute(db, "quality/guard/before.sql", source=source, built=built, file_ids=file_ids)


def build_checks(db: Connection, source: str, settings: Ingest, *, is_staged: bool) -> Checks:
    """For each delivery, the checks on the build that this transaction holds."""
    checks: Checks = defaultdict(list)
    with avoiding(db, "nestloop"):
        for delivered_on, check in _guard(db, source, settings, is_staged):
            checks[delivered_on].append(check)
        for row in execute(db, "quality/conventions.sql", source=source) if is_staged else []:
            if row.observed:
                words = CONTRADICTIONS[row.kind].format(form=row.form)
                checks[row.delivered_on].append(
                    Check(_name(row.delivered_on), words, row.observed, row.rows_checked, high=float(row.allowed))
                )
        for row in execute(db, "quality/adjustments.sql", source=source) if is_staged else []:
            warning = Check(_name(row.delivered_on), row.check_name, row.observed, row.rows_checked, "warning")
            checks[row.delivered_on].append(warning)
    return checks


def forget_blocks(db: Connection, source: str, as_of: date) -> None:
    execute(db, "quality/forget_blocks.sql", source=source, stage=STAGE, as_of=as_of)


def record(db: Connection, source: str, as_of: date, checks: Checks) -> None:
    """Store the verdicts in place of those that blocked before."""
    forget_blocks(db, source, as_of)
    for delivered_on, suite in checks.items():
        run_suite(db, source, STAGE, delivered_on, "", suite)


def blocking(db: Connection, source: str, checks: Checks) -> Blocked | None:
    days = [day or date.min for day in checks]
    causes = execute(db, "quality/held.sql", source=source, days=days).scalars().all()
    return Blocked(f"{source} is blocked. {' '.join(causes)}") if causes else None


def _guard(db: Connection, source: str, settings: Ingest, is_staged: bool) -> Iterator[tuple[date | None, Check]]:
    floors = {"floor": settings.changed_floor, "stated_floor": STATED_FLOORS * settings.changed_floor}
    for kind in ("overwritten", "claims", "members") if is_staged else ("overwritten",):
        worst: dict[date | None, Row[Any]] = {}
        for row in execute(db, f"quality/guard/{kind}.sql", source=source, **floors):
            is_wiped = kind == "overwritten" and row.before and not row.after
            is_much = row.before and abs(row.after - row.before) > settings.max_changed_share * float(row.before)
            if is_much and (row.affected > settings.changed_floor or is_wiped):
                worst.setdefault(row.delivered_on, row)
        for delivered_on, row in worst.items():
            words = _too_much(source, row, is_overwritten=kind == "overwritten")
            yield delivered_on, Check(_name(delivered_on), words, row.affected, round(row.before))


def _too_much(source: str, row: Row[Any], *, is_overwritten: bool) -> str:
    path = "/".join(filter(None, [source, str(row.delivered_on or "")]))
    figures = f"would take the {row.measure} in its range from {row.before:,.0f} to {row.after:,.0f}"
    if is_overwritten:
        cause = ", as a file was written over. Put each delivery in a dated folder of its own"
    elif row.after > row.before:
        cause = ", much of it a second time, as when ids have lost their leading zeros. Mend or remove it"
    else:
        cause = ". If it is cut off, or is marked FULL and is not complete, mend or remove it"
    return f"{figures}{cause}; or, if this is meant, run `claimwatch accept {path}`"


def _name(delivered_on: date | None) -> str:
    return f"The delivery of {delivered_on}" if delivered_on else "The undated delivery"
