"""Which model is in force on a date: the pinned one, else the newest, trained first if it is missing."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import Connection

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning import registry
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.registry import Model, Unloadable
from claimwatch.pipeline import pins
from claimwatch.pipeline.fitting import TrainingFailed, load, model_as_of
from claimwatch.pipeline.kept import kept_model
from claimwatch.scorers import scorer, scorers_of
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)

T = TypeVar("T")


def models_in_force(
    snapshot: Snapshot, scorers: Sequence[str] = (), *, retry: bool = False
) -> tuple[dict[str, Model], dict[str, str]]:
    """The model of each scorer, or of some, where it has one, and a note for each."""
    models, notes = {}, {}
    for name in scorers or scorers_of(snapshot.source.name):
        try:
            models[name], remark = _in_force(snapshot, name, retry)
        except TooLittleData as lack:
            notes[name] = f"nothing published: {lack}"
        else:
            notes[name] = _described(models[name]) + remark
    return models, notes


def retrain(snapshot: Snapshot, name: str) -> str:
    """Add a model dated the snapshot's date, and describe it. Raises TrainingFailed."""
    db, source = snapshot.db, snapshot.source.name

    def loaded_model() -> Model:
        model = model_as_of(snapshot, name, retry=True)
        load(model, name)
        return model

    try:
        model = refitting(db, loaded_model)
    except TooLittleData as lack:
        return f"no model: {lack}"
    execute(db, "models/request.sql", source=source, scorer=name, dated_on=snapshot.as_of)
    db.commit()
    pin = pins.in_force(db, source, name, snapshot.as_of)
    takeover = f"It takes over at the next run as of {snapshot.as_of} or later in that month"
    return f"{model.model_id}, {_described(model)}. " + (f"The pinned {pin.model_id} stays in use" if pin else takeover)


def refitting(db: Connection, work: Callable[[], T]) -> T:
    """Do work that chooses and loads models. If one does not load, mark it for refitting and start again."""
    marked = set()
    while True:
        try:
            return work()
        except Unloadable as error:
            if error.model_id in marked:
                raise
            log.warning("%s Trying to refit it.", error)
            marked.add(error.model_id)
            db.rollback()
            registry.mark(db, error.model_id, readable=False)


def _in_force(snapshot: Snapshot, name: str, retry: bool) -> tuple[Model, str]:
    if pin := pins.in_force(snapshot.db, snapshot.source.name, name, snapshot.as_of):
        try:
            model = kept_model(snapshot, name, pin.model_id, pin.model_dated_on)
        except TrainingFailed as cause:
            remedy = "The last scores stay. Unpin it, or pin another model."
            raise TrainingFailed(f"The pinned model {pin.model_id} cannot run. {cause} {remedy}") from None
        return _carried_over(model, snapshot), f". Pinned since {pin.effective_on}"
    newest, failure = _newest_of_month(snapshot, name, retry)
    if newest and not failure:
        return newest, ""
    kept = newest or _before_month(snapshot, name)
    if not kept:
        raise TrainingFailed(f"{failure} There is no earlier model to use.")
    remark = f"{failure} The last model, of {kept.dated_on}, stays in use."
    log.warning("%s: %s", snapshot.source.name, remark)
    return _carried_over(kept, snapshot), f". {remark}"


def _newest_of_month(snapshot: Snapshot, name: str, retry: bool) -> tuple[Model | None, TrainingFailed | None]:
    """The month's newest model, and the failure of a training that should have replaced it. Raises TooLittleData."""
    month = snapshot.as_of.replace(day=1)
    monthly, failure, lack = None, None, TooLittleData()
    first = snapshot.month_begun
    days = [first, *(day for day in snapshot.deliveries if day > first)]
    if scorer(name).outcome is None:  # it waits for no outcome, so the first claims of all can be scored at once
        days.append(snapshot.as_of)
    for day in days:
        try:
            monthly = model_as_of(snapshot.at(day), name, retry=retry)
        except TooLittleData as error:
            lack = error
            continue
        except TrainingFailed as error:
            failure = error
        break
    later_failure = None
    period = {"after": monthly.dated_on if monthly else month, "as_of": snapshot.as_of}
    for (day,) in execute(snapshot.db, "models/requested.sql", source=snapshot.source.name, scorer=name, **period):
        try:
            with suppress(TooLittleData):
                return model_as_of(snapshot.at(day), name, retry=retry), later_failure
        except TrainingFailed as error:
            later_failure = later_failure or error
    if not (monthly or failure or later_failure):
        raise lack
    return monthly, later_failure or failure


def _before_month(snapshot: Snapshot, name: str) -> Model | None:
    """Last month's model, which is the same in any order of runs; failing that, the newest that is stored."""
    eve = snapshot.at(snapshot.as_of.replace(day=1) - timedelta(days=1))
    with suppress(TooLittleData):
        if model := _newest_of_month(eve, name, retry=False)[0]:
            return model
    names = {"source": snapshot.source.name, "scorer": name, "model_id": None}
    last = execute(snapshot.db, "models/last_trained.sql", as_of=snapshot.as_of, **names).first()
    with suppress(TrainingFailed):
        return kept_model(snapshot, name, last.model_id, last.dated_on) if last else None
    return None


def _carried_over(model: Model, snapshot: Snapshot) -> Model:
    """Members' windows end no earlier than their model's date, so an old model's date moves on each month."""
    return replace(model, dated_on=max(model.dated_on, snapshot.as_of.replace(day=1)))


def _described(model: Model) -> str:
    refitted = f". It is refitted from {model.refitted_from} of release 0.1, on the files that trained that model"
    return f"{model.card['candidate']}: {model.card['why']}{refitted if model.refitted_from else ''}"
