"""Finds the decisions in an edited export."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from claimwatch.errors import UsageError
from claimwatch.reporting.reviews import SUBJECTS, Entry
from claimwatch.reporting.spreadsheets import read_sheets

ALIASES = {"note": "decision_note", "notes": "decision_note"}
READ = ("source", "decision", "decision_note", "decided_by", "review_key", *(f"{kind}_id" for kind in SUBJECTS))


def entries_in(path: Path) -> list[Entry]:
    """An entry for each row with a decision or a note. Titles, blank rows and other sheets are passed over."""
    entries: list[Entry] = []
    has_header = False
    for sheet, rows in read_sheets(path):
        numbered = enumerate(rows, 1)
        for _, row in numbered:
            header = [_name(cell) for cell in row]
            if "decision" in header and (subject := next((kind for kind in SUBJECTS if f"{kind}_id" in header), None)):
                has_header = True
                entries += _entries(sheet, header, subject, numbered)
    if not has_header:
        raise UsageError(f"{path.name} has no column decision beside claim_id, stay_id, member_id or provider_id.")
    return entries


def _entries(sheet: str, header: list[str], subject: str, rows: Iterator[tuple[int, Sequence[Any]]]) -> Iterator[Entry]:
    if repeated := [name for name in READ if header.count(name) > 1]:
        raise UsageError(f"{sheet} has the column {repeated[0]} twice.")
    for number, row in rows:
        place, cells = f"{sheet}, row {number}", dict(zip(header, row, strict=False))
        text = {name: _text(cells.get(name)) for name in READ}
        decision = text["decision"] and text["decision"].lower()
        if decision == "decision" or not (decision or text["decision_note"]):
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
        )


def _name(cell: Any) -> str:
    name = re.sub(r"[\s_-]+", "_", (_text(cell) or "").lower())
    return ALIASES.get(name, name)


def _text(cell: Any) -> str | None:
    return None if cell is None else str(cell).replace("\0", "").strip() or None
