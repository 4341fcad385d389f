"""Records decisions on claims, providers, members and stays. Errors name a place, never an id."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pyarrow as pa
from sqlalchemy import Connection, Row

from claimwatch.errors import UsageError
from claimwatch.warehouse import copy
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute

DECISIONS = ("confirmed", "dismissed", "contacted", "reopened")
SUBJECTS = ("claim", "stay", "member", "provider")
FAULTS_SHOWN = 10


@dataclass(frozen=True)
class Entry:
    """A decision as someone gave it."""

    place: str
    """Where it stands, for errors."""
    subject: str
    subject_id: str
    decision: str | None
    source: str | None = None
    note: str | None = None
    decided_by: str | None = None
    review_key: str | None = None
    """From an export: see sql/reviews/export.sql."""
    is_made_now: bool = False
    """As on the command line. A file may be old, so a contact in one is not taken for another contact."""


def record(db: Connection, entries: Sequence[Entry], by: str) -> Counter[str]:
    """Record all of the entries or none. Counts them as recorded, unchanged, or outdated by a change of claim."""
    counts: Counter[str] = Counter()
    faults: list[str] = []
    wanted: dict[tuple[str, str, str], tuple[Entry, Row[Any]]] = {}
    with locked(db, "reviews"):
        for entry, matches in _matched(db, entries):
            match = matches[0]
            standing = _standing(entry, match)
            if standing in ("unchanged", "outdated"):
                counts[standing] += 1
            elif fault := standing or _fault(entry, matches):
                faults.append(f"{entry.place}: {fault}.")
            else:
                earlier, _ = wanted.setdefault((match.source, entry.subject, entry.subject_id), (entry, match))
                if (earlier.decision, earlier.note) != (entry.decision, entry.note):
                    faults.append(f"{entry.place}: {earlier.place} says otherwise of the same {entry.subject}.")
        if faults:
            more = [f"And {len(faults) - FAULTS_SHOWN:,} more."] if len(faults) > FAULTS_SHOWN else []
            raise UsageError("\n  ".join(["Nothing was recorded.", *faults[:FAULTS_SHOWN], *more]))
        counts.update(_store(db, wanted, by))
    return counts


def has_unrecorded(db: Connection, entries: Sequence[Entry]) -> bool:
    """Whether any is an edit that has yet to be imported."""
    with db.begin_nested() as trial:
        standings = {_standing(entry, matches[0]) for entry, matches in _matched(db, entries)}
        trial.rollback()
    return bool(standings - {"unchanged", "outdated"})


def reason_kinds(reasons: str | None) -> list[str]:
    """A claim's reasons without their details, which can name other claims."""
    return list(dict.fromkeys(part.partition(": ")[0] for part in (reasons or "").split("; ") if ": " in part))


def _matched(db: Connection, entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[Row[Any]]]]:
    execute(db, "reviews/entries.sql")
    texts = ("source", "subject", "subject_id", "decision", "note", "review_key")
    columns = {name: pa.array([getattr(entry, name) for entry in entries], pa.string()) for name in texts}
    copy.write(db, "entry", pa.table({"number": range(len(entries)), **columns}))
    ids = {f"{kind}s": [entry.subject_id for entry in entries if entry.subject == kind] for kind in SUBJECTS}
    for number, matches in groupby(execute(db, "reviews/match.sql", **ids).all(), lambda row: row.number):
        yield entries[number], list(matches)


def _standing(entry: Entry, match: Row[Any]) -> str | None:
    """What an exported row's key tells: unchanged, outdated, a fault, or nothing."""
    if not entry.review_key:
        return None
    then, now = entry.review_key.split("-"), match.review_key.split("-")
    if len(then) < len(now) or then[0] != now[0]:
        return "its id is not the one exported. Spreadsheets change long ids in CSV, so export as .xlsx"
    if then[2] == now[2] or match.is_told_before:
        return "unchanged"
    return "outdated" if entry.subject == "claim" and (not match.source or then[1] != now[1]) else None


def _fault(entry: Entry, matches: list[Row[Any]]) -> str | None:
    if entry.decision not in DECISIONS:
        return f"the decision must be one of {', '.join(DECISIONS)}"
    if not matches[0].source:
        return f"no worklist{' of that source' if entry.source else ''} has this {entry.subject}"
    if len(matches) > 1:
        return f"{' and '.join(match.source for match in matches)} each have this {entry.subject}; give its source"
    return None


def _store(db: Connection, wanted: dict[tuple[str, str, str], tuple[Entry, Row[Any]]], by: str) -> Iterator[str]:
    rules = _by_subject(db, "claim", "select source, claim_id, rule from reporting.claim_rule_hit", wanted)
    stays = _by_subject(db, "member", "select source, member_id, stay_id from reporting.readmission_risk", wanted)
    for key, (entry, match) in wanted.items():
        source, subject, subject_id = key
        values = {
            "source": source,
            "claim_version": match.claim_version,
            "decision": entry.decision,
            # An export shows who decided last, and whoever edits the row may leave that name standing.
            "decided_by": entry.decided_by if entry.decided_by not in (None, match.held_by) else by,
            "note": entry.note,
            "anew": entry.is_made_now and entry.decision == "contacted",
            "was_flagged": match.was_flagged,
            "rules": rules[key],
            "reasons": reason_kinds(match.reasons),
        }
        # A decision on a member covers the discharges that they have on the list now, and no later one.
        own_stays = [("stay", stay) for stay in stays[key] if (source, "stay", stay) not in wanted]
        added = [
            execute(db, "reviews/record.sql", subject=kind, subject_id=id_, **values).rowcount
            for kind, id_ in [(subject, subject_id), *own_stays]
        ]
        yield "recorded" if any(added) else "unchanged"


def _by_subject(db: Connection, subject: str, query: str, wanted: dict) -> defaultdict[tuple, list[str]]:
    ids = [subject_id for _, kind, subject_id in wanted if kind == subject]
    found = defaultdict(list)
    for source, subject_id, value in execute(db, f"{query} where {subject}_id = any(:ids) order by 3", ids=ids):
        found[source, subject, subject_id].append(value)
    return found
