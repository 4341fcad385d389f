"""Runs a model that is kept on, by a pin or for want of a newer one. It is never swapped quietly."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError
from sqlalchemy import Row

from claimwatch.core.build import build
from claimwatch.core.inputs import BuildInputs
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import Blocked
from claimwatch.learning import registry
from claimwatch.learning.registry import Model, Unloadable
from claimwatch.pipeline.fitting import TrainingFailed, attempt, load
from claimwatch.scorers import scorer
from claimwatch.sources import REFERENCE
from claimwatch.warehouse.statements import execute, identifier

if TYPE_CHECKING:
    from claimwatch.learning.examples import Examples


def kept_model(snapshot: Snapshot, name: str, model_id: str, dated_on: date) -> Model:
    """The stored model or, for one of release 0.1, its refit. Raises TrainingFailed with the reason."""
    db = snapshot.db
    model = Model(db, model_id, dated_on)
    if "feature_version" not in model.card:
        refit = execute(db, "select refitted_as from models.model where model_id = :id", id=model_id).scalar()
        if not refit:
            refit = _refit(snapshot, name, model, "Release 0.1 stored it")
            execute(db, "update models.model set refitted_as = :refit where model_id = :id", refit=refit, id=model_id)
            db.commit()
        model = Model(db, refit, dated_on, refitted_from=model_id)
    if why := why_retired(model, name):
        raise TrainingFailed(why)
    if not registry.is_readable(db, model.model_id):
        with suppress(Unloadable):
            load(model, name)
            registry.mark(db, model.model_id, readable=True)
            return model
        if _refit(snapshot, name, model, "It does not load") != model.model_id:
            raise TrainingFailed("It does not load, and a refit from the same files gives another model.")
    return model


def why_retired(model: Model, name: str) -> str | None:
    now = scorer(name).feature_version
    then = model.card.get("feature_version", now)
    return None if then == now else f"It takes version {then} of the features, and {name} now has version {now}."


def _refit(snapshot: Snapshot, name: str, model: Model, because: str) -> str:
    """Train as of the model's own date, with its settings, on the file versions that it saw."""
    first = "select dated_on, file_ids from models.training where model_id = :id order by recorded_at limit 1"
    training = execute(snapshot.db, first, id=model.model_id).one()
    try:
        section = getattr(snapshot.settings, name).model_validate(model.card["settings"])
        files = execute(snapshot.db, "models/trained_files.sql", file_ids=training.file_ids).all()
        file_ids = [_with_rows(snapshot, file) for file in files]
    except (ValidationError, Blocked) as error:
        why = "Its settings are no longer valid." if isinstance(error, ValidationError) else error
        raise TrainingFailed(f"{because}, and it cannot be refitted. {why}") from None
    settings = snapshot.settings.model_copy(update={name: section, "seed": model.card["seed"]})
    then = replace(snapshot, settings=settings, as_of=training.dated_on)
    result = attempt(then, name, lambda: _examples(then, name, file_ids))
    result.record(then, name, f"refit of {model.model_id}", file_ids)
    if not result.model_id:
        raise TrainingFailed(f"{because}, and refitting it failed: {str(result.message).rstrip('.')}.")
    return result.model_id


def _with_rows(snapshot: Snapshot, file: Row[Any]) -> int:
    sql = "select exists (select from :raw where file_id = :file_id)"
    raw = identifier(f"raw.{file.raw_table}")
    for file_id in file.file_ids:
        if not file.rows_loaded or execute(snapshot.db, sql, raw=raw, file_id=file_id).scalar():
            return file_id
    raise Blocked(f"The rows of {file.file}, as they were in training, have been deleted.")


def _examples(then: Snapshot, name: str, file_ids: list[int]) -> "Examples":
    undo = then.db.begin_nested()
    try:
        place = {"source": then.source.name, "as_of": then.as_of, "reference": REFERENCE}
        execute(then.db, "models/use_files.sql", file_ids=file_ids, **place)
        build(BuildInputs(then.db, then.source, then.settings, then.as_of))
        return scorer(name).steps.examples(replace(then))
    finally:
        undo.rollback()
