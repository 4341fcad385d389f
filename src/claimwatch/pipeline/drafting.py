"""Scores a source for a date into a draft, which readers do not see until it is published."""

import json
import logging
from typing import Any

from sqlalchemy import Row

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import Blocked
from claimwatch.learning.registry import Model
from claimwatch.quality.suites import require_passed, run_suite
from claimwatch.scorers import scorer, scorers_of
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)


def draft(snapshot: Snapshot, models: dict[str, Model], notes: dict[str, str]) -> Row[Any]:
    """The draft for these inputs, scored and checked first if there is none."""
    db, source = snapshot.db, snapshot.source.name
    # A model's date bears on scores only through the windows that it ends, which stop at the data date.
    used = {
        name: (model.model_id, snapshot.data_date and min(model.dated_on, snapshot.data_date))
        for name, model in models.items()
    }
    inputs = digest(snapshot.inputs, used, notes, snapshot.settings.model_dump(include={"hcc", *scorers_of(source)}))
    find = "select * from scores.draft where (source, inputs) = (:source, :inputs)"
    found = execute(db, find, source=source, inputs=inputs).first()
    if found:
        return found
    log.info("%s: scoring as of %s", source, snapshot.as_of)
    made = execute(
        db,
        "history/add_draft.sql",
        edition_ids=_checked_versions(snapshot, models, inputs),
        inputs=inputs,
        file_ids=snapshot.file_ids,
        enrolment_date=snapshot.enrolment_date,
        notes=json.dumps(notes),
        **snapshot.params,
    ).one()
    db.commit()
    return made


def _checked_versions(snapshot: Snapshot, models: dict[str, Model], inputs: str) -> list[int]:
    from claimwatch.history.versions import ScoreWriter
    from claimwatch.scorers.hcc_table import put_hcc
    from claimwatch.scorers.stay_table import put_stays

    db, source = snapshot.db, snapshot.source.name
    writer = ScoreWriter(db, source)
    if snapshot.source.has_stays:
        put_stays(snapshot, writer)
    if snapshot.source.has_calendar:
        put_hcc(snapshot, writer)
    for name, model in models.items():
        scorer(name).steps.score(snapshot, model, writer)
    try:
        if writer.checks:
            run_suite(db, source, "scores", snapshot.as_of, inputs, writer.checks)
            require_passed(db, source, "scores", inputs)
    except Blocked:
        # Drop the bad rows, so that no later draft reuses them, and keep only the verdicts.
        db.rollback()
        run_suite(db, source, "scores", snapshot.as_of, inputs, writer.checks)
        db.commit()
        raise
    return sorted(version.edition_id for version in writer.written)
