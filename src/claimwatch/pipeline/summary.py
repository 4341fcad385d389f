"""Runs one step, and says in one line what it did or why it had nothing to do."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.pipeline import Outcome, Step, run
from claimwatch.settings import Settings
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute


def run_step(db: Connection, settings: Settings, source: str, as_of: date, step: Step) -> tuple[Outcome, str]:
    with locked(db, source):  # so that another run's work is not counted
        before = execute(db, "operations/work_since.sql", source=source, since="infinity").one()
        outcome = run(db, settings, source, as_of, step, read_inbox=step == Step.INGEST)
        after = execute(db, "operations/work_since.sql", source=source, since=before.counted_at).one()
    return outcome, f"{source} as of {as_of}: {_words(step, outcome, before, after)}."


def _words(step: Step, outcome: Outcome, before: Row[Any], done: Row[Any]) -> str:
    if outcome.status == "no files":
        return "skipped, as no file of it is known by then"
    # A note that is cut into sentences has a remark, such as a pin or a training that failed.
    remarks = "".join(
        f". {scorer}: {note.rstrip('.')}"
        for scorer, note in outcome.notes.items()
        if ". " in note or note.startswith("nothing published")
    )
    match step:
        case Step.INGEST if done.files:
            return f"loaded {_count(done.files, 'file')}: {_count(done.rows, 'row')}, and {done.rejected:,} rejected"
        case Step.INGEST:
            return "the inbox has no new file to load"
        case Step.CHECK if done.checks:
            return f"ran {_count(done.checks, 'check')} on what is new, with {_count(done.warnings, 'warning')}"
        case Step.CHECK:
            return "no new delivery to check"
        case Step.AGGREGATE if done.build != before.build:
            return "brought claims and members up to the files loaded"
        case Step.AGGREGATE:
            return "claims and members were up to date already"
        case Step.TRAIN:
            return (f"trained {done.models}" if done.models else "no model was left to train") + remarks
        case Step.SCORE if done.drafts != before.drafts:
            return "scored what has changed, and the scores passed their checks"
        case Step.SCORE:
            return "nothing to score, as these files and models were scored before"
    return "published" if outcome.status == "published" else "unchanged, as these very scores are published already"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
