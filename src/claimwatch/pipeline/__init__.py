"""The steps that the command line and the DAGs call. Each takes a source and a date.

A step first makes sure of the steps before it, which costs a query or two when they are done. So any worker
can run any step, twice or after a crash, and runs for different dates can interleave.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum

from sqlalchemy import Connection

from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import Blocked
from claimwatch.history.publishing import publish
from claimwatch.ingest import inbox, ledger, presence
from claimwatch.monitoring import monitor
from claimwatch.pipeline.aggregation import aggregate
from claimwatch.pipeline.drafting import draft
from claimwatch.pipeline.due import Scoring
from claimwatch.pipeline.fitting import TrainingFailed
from claimwatch.pipeline.state import record_problem, watched
from claimwatch.pipeline.training import models_in_force, refitting, retrain
from claimwatch.quality.loaded import check_loaded
from claimwatch.settings import Settings
from claimwatch.sources import NAMES, REFERENCE, declared
from claimwatch.warehouse.connection import connect, locked
from claimwatch.warehouse.migrations import is_current, is_installed, migrate, of_another_release


class Step(IntEnum):
    INGEST = 1
    CHECK = 2
    AGGREGATE = 3
    TRAIN = 4
    SCORE = 5
    PUBLISH = 6


@dataclass(frozen=True)
class Outcome:
    status: str
    """no files, done (for a step before the last), published or unchanged."""
    notes: dict[str, str] = field(default_factory=dict)
    """For each scorer, which model it used and why, or why it published nothing."""


@contextmanager
def warehouse(url: str, settings: Settings, *, upgrade: bool = True) -> Iterator[Connection]:
    """The warehouse, upgraded first unless the caller only reads. No error that leaves holds a patient value."""
    with connect(url, debug=settings.debug) as db:
        if upgrade or not is_installed(db):
            migrate(db)
        with nullcontext() if upgrade or is_current(db) else of_another_release(debug=settings.debug):
            yield db


def sources_to_run(db: Connection, settings: Settings, as_of: date, chosen: Sequence[str] = NAMES) -> list[str]:
    """The chosen sources that have a file, in the inbox or in the ledger. It is an error if there is none."""
    known = ledger.sources(db).intersection(chosen)
    with ExitStack() as stack:
        for name in known:
            stack.enter_context(watched(db, settings, name, as_of))
        if known:
            presence.require_present(db, settings.inbox)
        else:
            presence.require_files(settings.inbox, list(chosen))
        return [name for name in NAMES if name in known or (name in chosen and inbox.files(settings.inbox, name))]


def run(
    db: Connection,
    settings: Settings,
    name: str,
    as_of: date,
    through: Step = Step.PUBLISH,
    *,
    read_inbox: bool = True,
) -> Outcome:
    """Take a source through the steps for a date. Raises Blocked, and then publishes nothing."""
    source = declared(name, settings)
    with locked(db, name), watched(db, settings, name, as_of):
        if read_inbox:
            with locked(db, REFERENCE):
                ledger.ingest(db, declared(REFERENCE, settings), settings)
            ledger.ingest(db, source, settings)
        ledger.require_unblocked(db, name, as_of)
        if not ledger.has_files(db, name, as_of):
            record_problem(db, name, as_of, None)
            return Outcome("no files")
        if source.has_stays:
            ledger.require_unblocked(db, REFERENCE, as_of)
        blocked = check_loaded(db, source, settings, as_of) if through >= Step.CHECK else None
        db.commit()
        if through >= Step.AGGREGATE and not blocked:
            blocked = aggregate(db, source, settings, as_of)
            db.commit()
        if blocked:
            raise blocked
        if through < Step.TRAIN:
            return Outcome("done")
        # A failed training is tried again once a run: by the command, or by the DAG's own train task.
        retry = read_inbox or through == Step.TRAIN
        return refitting(db, lambda: _from_training(Snapshot(db, source, settings, as_of), through, retry))


def _from_training(snapshot: Snapshot, through: Step, retry: bool) -> Outcome:
    models, notes = models_in_force(replace(snapshot), retry=retry)  # a copy, to let go of the training rows
    if through == Step.TRAIN:
        return Outcome("done", notes)
    scored = draft(Scoring(snapshot, models), notes)
    if through == Step.SCORE:
        return Outcome("done", notes)
    changed = publish(snapshot.db, scored, snapshot.as_of, snapshot.enrolment_date)
    record_problem(snapshot.db, snapshot.source.name, snapshot.as_of, None)
    monitor(snapshot)
    return Outcome("published" if changed else "unchanged", notes)


def train(db: Connection, settings: Settings, name: str, as_of: date, scorers: list[str]) -> dict[str, str]:
    """Add a model dated as_of for each scorer, from what is loaded. One that fails does not stop the others."""
    notes, failures = {}, []
    with loaded(db, settings, name, as_of) as snapshot:
        for scorer in scorers:
            try:
                notes[scorer] = retrain(snapshot, scorer)
            except TrainingFailed as failure:
                failures.append(str(failure))
    if failures:
        trained = f" Done: {', '.join(notes)}." if notes else ""
        raise TrainingFailed(f"{' '.join(failures)} The last model stays in use.{trained}")
    return notes


@contextmanager
def loaded(db: Connection, settings: Settings, name: str, as_of: date) -> Iterator[Snapshot]:
    """What is already loaded of a source, checked and aggregated, and held still while the block runs."""
    with locked(db, name):
        if run(db, settings, name, as_of, Step.AGGREGATE, read_inbox=False).status == "no files":
            raise Blocked(f"No file of {name} is loaded as of {as_of}. Run `claimwatch run` first.")
        yield Snapshot(db, declared(name, settings), settings, as_of)
