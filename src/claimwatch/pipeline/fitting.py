"""Trains a scorer's model for a date, once, and records what came of it."""

import logging
from dataclasses import dataclass, replace
from datetime import date

from pydantic import ValidationError

from claimwatch.bundle import code_versions, digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import ClaimwatchError, Unavailable, UsageError
from claimwatch.learning import registry
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.registry import Model
from claimwatch.quality.suites import require_passed, run_suite
from claimwatch.scorers import scorer
from claimwatch.warehouse.connection import explained
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)


class TrainingFailed(ClaimwatchError):
    """A check stopped the training, or it broke down. An earlier model may stand in."""


@dataclass(frozen=True)
class _Result:
    model_id: str | None = None
    has_failed: bool = False
    message: str | None = None


def model_as_of(snapshot: Snapshot, name: str, *, retry: bool = False) -> Model:
    """The model trained on what the snapshot knew. Raises TooLittleData or TrainingFailed.

    A failure stands until it is retried, so that the steps of one run agree on their model.
    """
    key = {
        "source": snapshot.source.name,
        "scorer": name,
        "dated_on": snapshot.as_of,
        "inputs": digest(snapshot.inputs, getattr(snapshot.settings, name).model_dump(mode="json")),
    }
    found = execute(snapshot.db, "models/find_training.sql", **key).first()
    if found and not (found.has_failed and retry):
        result = _Result(found.model_id, found.has_failed, found.message)
    else:
        result = _attempt(snapshot, name)
    execute(snapshot.db, "models/record_training.sql", file_ids=snapshot.file_ids, **key, **vars(result))
    snapshot.db.commit()
    if result.has_failed:
        raise TrainingFailed(f"Training {name} as of {snapshot.as_of} failed. {result.message}")
    if result.model_id is None:
        raise TooLittleData(result.message)
    return Model(snapshot.db, result.model_id, snapshot.as_of)


def stored_or_refitted(snapshot: Snapshot, name: str, model_id: str, dated_on: date) -> Model:
    """A stored model; or, if today's code cannot be trusted to read it, one fitted as of its date with its settings."""
    stored = Model(snapshot.db, model_id, dated_on)
    if registry.is_usable(snapshot.db, model_id):
        return stored
    try:
        section = getattr(snapshot.settings, name).model_validate(stored.card["settings"])
        settings = snapshot.settings.model_copy(update={name: section, "seed": stored.card["seed"]})
        return model_as_of(replace(snapshot, settings=settings, as_of=dated_on), name, retry=True)
    except (ValidationError, TooLittleData, TrainingFailed) as cause:
        why = "Its settings are no longer valid." if isinstance(cause, ValidationError) else cause
        raise TrainingFailed(f"Model {model_id} can be neither loaded nor refitted. {why}") from None


def _attempt(snapshot: Snapshot, name: str) -> _Result:
    try:
        with explained(debug=snapshot.settings.debug):
            return _train(snapshot, name)
    except (Unavailable, UsageError):  # these would stop any model
        raise
    except ClaimwatchError as error:
        snapshot.db.rollback()
        return _Result(has_failed=True, message=str(error))


def _train(snapshot: Snapshot, name: str) -> _Result:
    from claimwatch.monitoring.profile import profile
    from claimwatch.quality.features import feature_checks

    db, source, settings = snapshot.db, snapshot.source.name, snapshot.settings
    recipe = {
        "settings": getattr(settings, name).model_dump(mode="json"),
        "seed": settings.seed,
        "versions": code_versions(),
    }
    try:
        examples = scorer(name).steps.examples(snapshot)
        rows = {"rows_digest": examples.digest()}
        model_id = f"{name}-{digest(source, rows, recipe)[:12]}"
        if not registry.is_usable(db, model_id):
            log.info("%s: training %s as of %s", source, name, snapshot.as_of)
            checks = feature_checks(name, examples.features, examples.outcome)
            run_suite(db, source, "features", snapshot.as_of, model_id, checks)
            db.commit()
            require_passed(db, source, "features", model_id)
            trained = scorer(name).steps.fit(examples, settings)
            card = trained.card | rows | recipe | profile(snapshot, examples, trained)
            registry.store(db, model_id, source, name, replace(trained, card=card))
    except TooLittleData as lack:
        return _Result(message=str(lack))
    return _Result(model_id)
