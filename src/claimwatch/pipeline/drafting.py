"""Scores a source for a date into a draft, which readers do not see until it is published."""

import json
import logging
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import Blocked
from claimwatch.learning.registry import Unloadable
from claimwatch.pipeline.due import Scoring
from claimwatch.quality.suites import require_passed, run_suite
from claimwatch.warehouse.statements import execute

if TYPE_CHECKING:
    from claimwatch.history.versions import ScoreWriter

log = logging.getLogger(__name__)


def stored_draft(scoring: Scoring, notes: dict[str, str]) -> Row[Any] | None:
    find = "select * from scores.draft where (source, inputs) = (:source, :inputs)"
    return execute(scoring.snapshot.db, find, inputs=digest(scoring.inputs, notes), **scoring.snapshot.params).first()


def draft(scoring: Scoring, notes: dict[str, str]) -> Row[Any]:
    """The draft for these inputs. If there is none, the shards that are still due are scored, and all is checked."""
    if found := stored_draft(scoring, notes):
        return found
    from claimwatch.history.versions import ScoreWriter

    snapshot, inputs = scoring.snapshot, digest(scoring.inputs, notes)
    log.info("%s: scoring as of %s", snapshot.source.name, snapshot.as_of)
    writer = ScoreWriter(snapshot.db, snapshot.source.name)
    for shard in scoring.plan():
        scoring.score(shard, writer)
    for part in scoring.parts:
        part.close(snapshot, writer)
    _require_sound(snapshot, writer, inputs)
    made = execute(
        snapshot.db,
        "history/add_draft.sql",
        edition_ids=sorted(version.edition_id for version in writer.closed.values()),
        inputs=inputs,
        file_ids=snapshot.file_ids,
        notes=json.dumps(notes),
        **snapshot.params,
    ).one()
    snapshot.db.commit()
    return made


def score_shard(snapshot: Snapshot, shard: int) -> None:
    """Score a planned shard beside others.

    It stays due for `draft`, which knows what to do, if the plan has lapsed, a model does not load or a row is faulty.
    """
    from claimwatch.history.versions import ScoreWriter

    db = snapshot.db
    if scoring := Scoring.under_way(snapshot):
        with db.engine.connect() as shared, suppress(Unloadable):
            writer = ScoreWriter(db, snapshot.source.name, shared)
            scoring.score(shard, writer)
            if not +writer.faults:
                db.commit()
    db.rollback()


def _require_sound(snapshot: Snapshot, writer: "ScoreWriter", inputs: str) -> None:
    db, source, checks = snapshot.db, snapshot.source.name, writer.checks()
    try:
        if checks:
            run_suite(db, source, "scores", snapshot.as_of, inputs, checks)
            require_passed(db, source, "scores", inputs)
    except Blocked:
        # Drop the bad rows, so that no later draft reuses them, and keep only the verdicts.
        db.rollback()
        run_suite(db, source, "scores", snapshot.as_of, inputs, checks)
        db.commit()
        raise
