"""Finds the decisions in an edited export."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from claimwatch.bundle import digest
from claimwatch.errors import UsageError
from claimwatch.reporting.reviews import SUBJECTS, Entry, dollars
from claimwatch.reporting.spreadsheets import read_sheets, readable

ALIASES = {"note": "decision_note", "notes": "decision_note"}
READ = (
    "source",
    "scorer",
    "decision",
    "decision_note",
    "decision_amount",
    "decided_by",
    "review_key",
    *(f"{kind}_id" for kind in SUBJECTS),
)


class NoDecisions(UsageError):
    """A file has no place for decisions."""


def entries_in(path: Path) -> list[Entry]:
    """An entry for each row with a decision or a note. Titles, blank rows and other sheets are passed over."""
    with readable(path):
        sheets = [found for sheet, rows in read_sheets(path) if (found := _of_sheet(sheet, rows)) is not None]
    if not sheets:
        raise NoDecisions(f"{path.name} has no column decision beside claim_id, stay_id, member_id or provider_id.")
    origin = digest(str(path.resolve()))
    return [replace(entry, origin=origin) for entries in sheets for entry in entries]


def _of_sheet(sheet: str, rows: Iterator[Sequence[Any]]) -> list[Entry] | None:
    numbered = enumerate(rows, 1)
    for _, row in numbered:
        header = [_name(cell) for cell in row]
        if "decision" in header and (subject := next((kind for kind in SUBJECTS if f"{kind}_id" in header), None)):
            return list(_entries(sheet, header, subject, numbered))
    return None


def _entries(sheet: str, header: list[str], subject: str, rows: Iterator[tuple[int, Sequence[Any]]]) -> Iterator[Entry]:
    if repeated := [name for name in READ if header.count(name) > 1]:
        raise UsageError(f"{sheet} has the column {repeated[0]} twice.")
    filled_in = [place for place, name in enumerate(header) if name in ("decision", "decision_note", "decision_amount")]
    for number, row in rows:
        if not any(row[place] not in (None, "") for place in filled_in if place < len(row)):
            continue
        place, cells = f"{sheet}, row {number}", dict(zip(header, row, strict=False))
        text = {name: _text(cells.get(name)) for name in READ}
        decision = text["decision"] and text["decision"].lower()
        if decision == "decision" or not (decision or text["decision_note"] or text["decision_amount"]):
            continue
        # A number has lost its leading zeros, and could pass for another id. A key would show that.
        if isinstance(cells.get(f"{subject}_id"), int | float) and not text["review_key"]:
            raise UsageError(f"{place}: {subject}_id is a number, so it may have lost digits. Format it as text.")
        yield Entry(
            place,
            subject,
            text[f"{subject}_id"] or "",
            decision,
            text["source"] and text["source"].lower(),
            text["decision_note"],
            text["decided_by"],
            text["review_key"] and text["review_key"].lower(),
            text["member_id"],
            amount=dollars(text["decision_amount"], place),
            scorer=text["scorer"] and text["scorer"].lower() if subject == "member" else None,
        )


def _name(cell: Any) -> str:
    name = re.sub(r"[\s_-]+", "_", (_text(cell) or "").lower())
    return ALIASES.get(name, name)


def _text(cell: Any) -> str | None:
    return None if cell is None else str(cell).replace("\0", "").strip() or None
