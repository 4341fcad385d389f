"""Scores a source for a date into a draft, which readers do not see until it is published."""

import json
import logging
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import Blocked
from claimwatch.learning import registry
from claimwatch.learning.registry import Model
from claimwatch.quality.suites import require_passed, run_suite
from claimwatch.scorers import scorer, scorers_of
from claimwatch.warehouse.overlap import meanwhile
from claimwatch.warehouse.statements import execute

if TYPE_CHECKING:
    from claimwatch.history.editions import Editions

log = logging.getLogger(__name__)


def draft(snapshot: Snapshot, models: dict[str, Model], notes: dict[str, str]) -> Row[Any]:
    """The draft for these inputs, scored and checked first if there is none."""
    db, source = snapshot.db, snapshot.source.name
    # A model's date bears on scores only through the windows that it ends, which stop at the data date.
    used = {
        name: (model.model_id, snapshot.data_date and min(model.dated_on, snapshot.data_date))
        for name, model in models.items()
    }
    inputs = digest(snapshot.inputs, used, notes, snapshot.settings.model_dump(include=set(scorers_of(source))))
    find = "select * from scores.draft where (source, inputs) = (:source, :inputs)"
    found = execute(db, find, source=source, inputs=inputs).first()
    if found:
        return found
    log.info("%s: scoring as of %s", source, snapshot.as_of)
    made = execute(
        db,
        "history/add_draft.sql",
        edition_ids=_checked_editions(snapshot, models, inputs),
        inputs=inputs,
        file_ids=snapshot.file_ids,
        notes=json.dumps(notes),
        **snapshot.params,
    ).one()
    db.commit()
    return made


def load_libraries(source: str) -> None:
    """Import all that scoring needs, since two threads that import at once can see a module half made."""
    for name in scorers_of(source):
        scorer(name)
    registry.skops()


def _checked_editions(snapshot: Snapshot, models: dict[str, Model], inputs: str) -> list[int]:
    db, source = snapshot.db, snapshot.source.name
    load_libraries(source)
    # Scoring claims is mostly Postgres's work, and the rest mostly Python's, so they go side by side.
    beside = {name: model for name, model in models.items() if name == "claim_anomaly"}
    rest = {name: model for name, model in models.items() if name not in beside}
    checks = []
    try:
        with meanwhile(db, lambda other: _scored(replace(snapshot, db=other), beside, with_stays=False)) as claims:
            parts = [_scored(snapshot, rest, with_stays=snapshot.source.has_stays), claims.result()]
            if checks := [check for part in parts for check in part.checks]:
                run_suite(db, source, "scores", snapshot.as_of, inputs, checks)
                require_passed(db, source, "scores", inputs)
    except Blocked:
        # Drop the bad rows, so that no later draft reuses them, and keep only the verdicts.
        db.rollback()
        run_suite(db, source, "scores", snapshot.as_of, inputs, checks)
        db.commit()
        raise
    return sorted(edition.edition_id for part in parts for edition in part.written)


def _scored(snapshot: Snapshot, models: dict[str, Model], *, with_stays: bool) -> "Editions":
    from claimwatch.history.editions import Editions
    from claimwatch.scorers.stay_sheet import put_stays

    editions = Editions(snapshot.db, snapshot.source.name)
    if with_stays:
        put_stays(snapshot, editions)
    for name, model in models.items():
        scorer(name).score(snapshot, replace(model, db=snapshot.db), editions)
    return editions
