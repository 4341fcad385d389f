"""The shards of a step: work that processes or Celery workers may do side by side before the step itself runs.

The step then does whatever is left, so no result depends on which shards ran. They share the source's lock. A step with
work for only one has none, and spares a night the start of another process.
"""

from contextlib import suppress
from datetime import date
from functools import partial

from sqlalchemy import Connection

from claimwatch.core import build
from claimwatch.core.snapshot import Snapshot
from claimwatch.pipeline import Step, pins
from claimwatch.pipeline.drafting import score_shard, stored_draft
from claimwatch.pipeline.due import Scoring
from claimwatch.pipeline.fitting import TrainingFailed
from claimwatch.pipeline.state import watched
from claimwatch.pipeline.training import models_in_force
from claimwatch.scorers import scorer, scorers_of
from claimwatch.settings import Settings
from claimwatch.sources import declared
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute

SHARDED = (Step.AGGREGATE, Step.TRAIN, Step.SCORE)
ENTITIES = ("member", "claim", "stay")
"""The shards of training, slowest first. The scorers of one entity share their examples' features."""


def plan(db: Connection, settings: Settings, name: str, as_of: date, step: Step) -> list[int]:
    """The numbers of a step's shards. The step before it must just have run."""
    snapshot = Snapshot(db, declared(name, settings), settings, as_of)
    with locked(db, name), watched(db, settings, name, as_of):
        file_ids = build.files_to_build(db, snapshot.source, as_of)
        if build.shard_count(db, settings, file_ids) < 2:
            numbers = []
        elif step == Step.AGGREGATE:
            numbers = build.plan_shards(db, snapshot.source, settings, file_ids)
        elif not build.is_built(db, snapshot.source, settings, file_ids):
            numbers = []
        elif step == Step.TRAIN:
            trained = execute(db, "models/trained_this_month.sql", **snapshot.params).scalars().all()
            pinned = partial(pins.in_force, db, name, as_of=as_of)
            due = {scorer(each).entity for each in scorers_of(name) if each not in trained and not pinned(each)}
            numbers = [number for number, entity in enumerate(ENTITIES) if entity in due]
        else:
            models, notes = models_in_force(snapshot)
            scoring = Scoring(snapshot, models)
            numbers = [] if stored_draft(scoring, notes) else scoring.plan()
    return numbers if len(numbers) > 1 else []


def run_shard(db: Connection, settings: Settings, name: str, as_of: date, step: Step, number: int) -> None:
    """Do one shard, whole or not at all. One that is done, or that newer files have overtaken, costs a few queries."""
    snapshot = Snapshot(db, declared(name, settings), settings, as_of)
    with locked(db, name, shared=True), watched(db, settings, name, as_of):
        file_ids = build.files_to_build(db, snapshot.source, as_of)
        if step == Step.AGGREGATE:
            build.build_shard(db, snapshot.source, settings, file_ids, number)
        elif not build.is_built(db, snapshot.source, settings, file_ids):
            return
        elif step == Step.TRAIN:
            with locked(db, f"{name} {ENTITIES[number]} models"):  # another date of the month may want the same
                for each in scorers_of(name):
                    if scorer(each).entity == ENTITIES[number]:
                        with suppress(TrainingFailed):  # it is on record, and the step reports it
                            models_in_force(snapshot, [each])
        else:
            score_shard(snapshot, number)
