"""The shards of a step: work that processes or Celery workers may do side by side before the step itself runs.

The step then does whatever is left, so no result depends on which shards ran. They share the source's lock. A step with
work for only one has none, and spares a night the start of another process.
"""

from contextlib import suppress
from datetime import date

from sqlalchemy import Connection

from claimwatch.core import shards as build_shards
from claimwatch.core.inputs import BuildInputs
from claimwatch.core.snapshot import Snapshot
from claimwatch.pipeline import Step
from claimwatch.pipeline.drafting import score_shard, stored_draft
from claimwatch.pipeline.due import Scoring
from claimwatch.pipeline.fitting import TrainingFailed
from claimwatch.pipeline.pins import in_force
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
    source = declared(name, settings)
    inputs, snapshot = BuildInputs(db, source, settings, as_of), Snapshot(db, source, settings, as_of)
    with locked(db, name), watched(db, settings, name, as_of):
        if build_shards.shard_count(inputs) < 2:
            return []
        if step == Step.AGGREGATE:
            numbers = build_shards.plan(inputs)
        elif inputs.is_built():
            numbers = _untrained(snapshot) if step == Step.TRAIN else _unscored(snapshot)
        else:
            numbers = []
    return numbers if len(numbers) > 1 else []


def run_shard(db: Connection, settings: Settings, name: str, as_of: date, step: Step, number: int) -> None:
    """Do one shard, whole or not at all. One that is done, or that newer files have overtaken, costs a few queries."""
    source = declared(name, settings)
    inputs, snapshot = BuildInputs(db, source, settings, as_of), Snapshot(db, source, settings, as_of)
    with locked(db, name, shared=True), watched(db, settings, name, as_of):
        if step == Step.AGGREGATE:
            build_shards.build_shard(inputs, number)
        elif inputs.is_built():
            (_train if step == Step.TRAIN else score_shard)(snapshot, number)


def _untrained(snapshot: Snapshot) -> list[int]:
    db, name = snapshot.db, snapshot.source.name
    tried = execute(db, "models/trained_this_month.sql", **snapshot.params).scalars().all()
    wanted = [each for each in scorers_of(name) if each not in tried and not in_force(db, name, each, snapshot.as_of)]
    return sorted({ENTITIES.index(scorer(each).entity) for each in wanted})


def _train(snapshot: Snapshot, number: int) -> None:
    name, entity = snapshot.source.name, ENTITIES[number]
    with locked(snapshot.db, f"{name} {entity} models"):  # another date of the month may want the same
        for each in scorers_of(name):
            if scorer(each).entity == entity:
                with suppress(TrainingFailed):  # it is on record, and the step reports it
                    models_in_force(snapshot, [each])


def _unscored(snapshot: Snapshot) -> list[int]:
    models, notes = models_in_force(snapshot)
    scoring = Scoring(snapshot, models)
    return [] if stored_draft(scoring, notes) else scoring.plan()
