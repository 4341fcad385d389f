"""Records decisions on claims, providers, members and stays. Errors name a place, never an id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

import pyarrow as pa
from sqlalchemy import Connection, Row

from claimwatch.errors import UsageError
from claimwatch.reporting.contacts import Contact, follow_decision
from claimwatch.scorers import every_scorer
from claimwatch.settings.care import Care
from claimwatch.warehouse import copy
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute

DECISIONS = ("confirmed", "dismissed", "contacted", "reopened")
SUBJECTS = ("claim", "stay", "member", "provider")
FAULTS_SHOWN = 10
MANY_DECISIONS = 50
DEFAULT_CARE = Care()
PASSED_OVER = {
    "unchanged": None,
    "outdated": None,
    "conflicting": "not applied, as it conflicts with what {held_by} decided since, on {held_since:%Y-%m-%d}.",
    "undecided": "not recorded, as it has a note or an amount but no decision.",
}


class Subject(NamedTuple):
    source: str
    kind: str
    id: str
    claim_version: int = 0
    member_id: str = ""
    """Of a stay."""
    scorer: str = ""
    """Of a decision on one of a member's risks."""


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
    member_id: str | None = None
    """Tells apart claims or stays that share an id."""
    is_made_now: bool = False
    """As on the command line. A file may be old, so a contact in one is not taken for another contact."""
    amount: Decimal | None = None
    """The dollars found to be overpaid on a confirmed claim."""
    scorer: str | None = None
    """The one risk of a member that it is about. A contact is always about the whole member."""
    origin: str | None = None
    """Names the file that it stands in."""


class Outcomes(Counter[str]):
    """How many entries were recorded, unchanged, outdated, conflicting or undecided."""

    def __init__(self) -> None:
        super().__init__()
        self.remarks: list[str] = []
        """What someone should know of single entries."""


def record(
    db: Connection, entries: Sequence[Entry], by: str, care: Care = DEFAULT_CARE, *, is_named: bool = False
) -> Outcomes:
    """Record every entry that is news, or none if one is at fault.

    An entry is credited to the name that it holds, else to `by`. Whoever edits an exported row may leave the last
    decider's name standing, so such a name gives way if `by` was named on purpose.
    """
    outcomes, faults = Outcomes(), []
    wanted: dict[Subject, tuple[Entry, Row[Any]]] = {}
    with locked(db, "reviews"):
        for given, matches in _matched(db, entries):
            match = matches[0]
            is_left_standing = given.decided_by and given.decided_by == match.exported_by and given.origin
            entry = replace(given, decided_by=by if is_left_standing and is_named else given.decided_by or by)
            standing = _standing(entry, match)
            if standing in PASSED_OVER:
                outcomes[standing] += 1
                if remark := PASSED_OVER[standing]:
                    outcomes.remarks.append(f"{entry.place}: {remark.format(**match._asdict())}")
            elif fault := standing or _fault(entry, matches):
                faults.append(f"{entry.place}: {fault}.")
            else:
                earlier, _ = wanted.setdefault(_subject(entry, match), (entry, match))
                if (earlier.decision, earlier.note, earlier.amount) != (entry.decision, entry.note, entry.amount):
                    faults.append(f"{entry.place}: {earlier.place} says otherwise of the same {entry.subject}.")
                if is_left_standing and not is_named:
                    outcomes.remarks.append(f"{entry.place}: credited to {entry.decided_by}, the name on the row.")
        if faults:
            more = [f"And {len(faults) - FAULTS_SHOWN:,} more."] if len(faults) > FAULTS_SHOWN else []
            raise UsageError("\n  ".join(["Nothing was recorded.", *faults[:FAULTS_SHOWN], *more]))
        outcomes.update(_store(db, wanted, care))
        if outcomes["recorded"] >= MANY_DECISIONS:  # or, until autovacuum came, views would be planned for a few
            execute(db, "analyze (skip_locked) scores.review, scores.contact")
    return outcomes


def has_unrecorded(db: Connection, entries: Sequence[Entry]) -> bool:
    """Whether any is an edit that has yet to be imported."""
    with db.begin_nested() as trial:
        standings = {_standing(entry, matches[0]) for entry, matches in _matched(db, entries)}
        trial.rollback()
    return bool(standings - {"unchanged", "outdated"})


def dollars(text: str | None, place: str) -> Decimal | None:
    """An amount as people write one, such as $1,250.50."""
    if text is None:
        return None
    if not re.fullmatch(r"\$? ?(\d{1,9}|\d{1,3}(,\d{3}){1,2})(\.\d+)?", text):
        raise UsageError(f"{place}: the amount is not a number of dollars, such as 1250.50.")
    return round(Decimal(re.sub("[$, ]", "", text)), 2)


def reason_kinds(reasons: str | None) -> list[str]:
    """A claim's reasons without their details, which can name other claims."""
    return list(dict.fromkeys(part.partition(": ")[0] for part in (reasons or "").split("; ") if ": " in part))


def _matched(db: Connection, entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[Row[Any]]]]:
    execute(db, "reviews/entries.sql")
    texts = ("source", "subject", "subject_id", "scorer", "decision", "note", "review_key")
    columns = {name: pa.array([getattr(entry, name) for entry in entries], pa.string()) for name in texts}
    columns["amount"] = pa.array([entry.amount for entry in entries], pa.decimal128(14, 2))
    copy.write(db, "entry", pa.table({"number": range(len(entries)), **columns}))
    ids = {f"{kind}s": [entry.subject_id for entry in entries if entry.subject == kind] for kind in SUBJECTS}
    for number, matches in groupby(execute(db, "reviews/match.sql", **ids).all(), lambda row: row.number):
        yield entries[number], _narrowed(entries[number], list(matches))


def _narrowed(entry: Entry, matches: list[Row[Any]]) -> list[Row[Any]]:
    """Of several claims or stays with one id, the member's, and of those the version that was exported."""
    matches = [match for match in matches if match.member_id == entry.member_id] or matches
    version = (entry.review_key or "").split("-")[1:2]
    return [match for match in matches if match.review_key.split("-")[1:2] == version] or matches


def _subject(entry: Entry, match: Row[Any]) -> Subject:
    member_id = match.member_id if entry.subject == "stay" else ""
    scorer = entry.scorer if entry.subject == "member" and entry.decision != "contacted" else None
    return Subject(match.source, entry.subject, entry.subject_id, match.claim_version, member_id, scorer or "")


def _standing(entry: Entry, match: Row[Any]) -> str | None:
    """What an exported row's key tells: a key of PASSED_OVER, a fault, or nothing."""
    if not entry.review_key:
        return None if entry.decision else "undecided"
    then, now = entry.review_key.split("-"), match.review_key.split("-")
    if len(then) < len(now) or then[0] != now[0]:
        return "its id is not the one exported. Spreadsheets change long ids in CSV, so export as .xlsx"
    # A file may be imported again, but a page's button is always meant.
    is_old = match.is_told_before and (entry.origin or match.held_key == match.review_key)
    if (then[2] == now[2] and not match.has_new_amount) or is_old:
        return "unchanged"
    if not entry.decision:
        return "undecided"
    if entry.subject == "claim" and (not match.source or then[1] != now[1]):
        return "outdated"
    # Someone who goes on working in their own copy may change their mind.
    is_own = entry.origin and (entry.origin, entry.decided_by) == (match.held_origin, match.held_by)
    has_moved = match.held_key and (match.is_held_later or match.held_key.split("-")[2] != then[2])
    return "conflicting" if has_moved and not is_own else None


def _fault(entry: Entry, matches: list[Row[Any]]) -> str | None:
    if entry.decision not in DECISIONS:
        return f"the decision must be one of {', '.join(DECISIONS)}"
    if not matches[0].source:
        return f"no worklist{' of that source' if entry.source else ''} has this {entry.subject}"
    if len(sources := sorted({match.source for match in matches})) > 1:
        return f"{' and '.join(sources)} each have this {entry.subject}; give its source"
    if len({(match.member_id, match.claim_version) for match in matches}) > 1:
        return f"more than one {entry.subject} has this id; give its member with --of-member, or decide in an export"
    risks = [scorer.name for scorer in every_scorer() if scorer.entity == "member"]
    if entry.scorer and (entry.subject != "member" or entry.scorer not in risks):
        return f"a scorer goes with a member, and is one of {', '.join(risks)}"
    if entry.amount is not None and (entry.subject, entry.decision) != ("claim", "confirmed"):
        return "only a confirmed claim takes an amount"
    if entry.amount and entry.amount > (matches[0].paid_amount or 0):
        return "the amount is more than the claim was paid"
    return None


def _store(db: Connection, wanted: dict[Subject, tuple[Entry, Row[Any]]], care: Care) -> Iterator[str]:
    rules = _by_subject(db, "claim", "select source, claim_id, rule, claim_key from reporting.claim_rule_hit", wanted)
    stays = _by_subject(db, "member", "select source, member_id, stay_id from reporting.readmission_risk", wanted)
    for subject, (entry, match) in wanted.items():
        source, key = subject.source, subject[:3]
        is_lapsing = (subject.kind, entry.decision) == ("member", "dismissed")
        values = {
            "source": source,
            "claim_version": match.claim_version,
            "decision": entry.decision,
            "decided_by": entry.decided_by,
            "origin": entry.origin,
            "scorer": subject.scorer,
            "note": entry.note,
            "anew": entry.is_made_now and (entry.decision == "contacted" or is_lapsing),
            "amount": entry.amount,
            **{name: getattr(match, name) for name in ("was_flagged", "claim_key", "paid_amount", "excess_amount")},
            "rules": [hit.rule for hit in rules[key] if hit.claim_key == match.claim_key],
            "reasons": reason_kinds(match.reasons),
        }
        # A decision on a whole member covers the discharges that they have on the list now, and no later one.
        listed = (
            Subject(source, "stay", row.stay_id, member_id=subject.id) for row in stays[key] if not subject.scorer
        )
        added = [
            execute(
                db, "reviews/record.sql", subject=each.kind, subject_id=each.id, member_id=each.member_id, **values
            ).rowcount
            for each in [subject, *(stay for stay in listed if stay not in wanted)]
        ]
        if any(added) and subject.kind in ("member", "stay") and not subject.scorer:
            undoes_call = (match.held_decision, entry.decision) == ("contacted", "reopened")
            outcome = "reached" if entry.decision == "contacted" else "reopened" if undoes_call else None
            called = Contact(subject.member_id or subject.id, outcome, source, note=entry.note)
            follow_decision(db, called, entry.decided_by or "", care)
        yield "recorded" if any(added) else "unchanged"


def _by_subject(db: Connection, kind: str, query: str, wanted: dict) -> defaultdict[tuple, list[Row[Any]]]:
    """The rows of a query that starts with a source and an id, for the wanted subjects of a kind."""
    ids = [subject.id for subject in wanted if subject.kind == kind]
    found = defaultdict(list)
    for row in execute(db, f"{query} where {kind}_id = any(:ids) order by 3", ids=ids):
        found[row[0], kind, row[1]].append(row)
    return found
