"""Trains a scorer's model for a date, once, and records what came of it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from claimwatch.learning.examples import Examples

log = logging.getLogger(__name__)


class TrainingFailed(ClaimwatchError):
    """A check stopped the training, or it broke down. An earlier model may stand in."""


@dataclass(frozen=True)
class Result:
    model_id: str | None = None
    has_failed: bool = False
    message: str | None = None

    def record(self, snapshot: Snapshot, name: str, inputs: str, file_ids: list[int]) -> None:
        key = {"source": snapshot.source.name, "scorer": name, "dated_on": snapshot.as_of, "inputs": inputs}
        execute(snapshot.db, "models/record_training.sql", file_ids=file_ids, **key, **vars(self))
        snapshot.db.commit()


def model_as_of(snapshot: Snapshot, name: str, *, retry: bool = False) -> Model:
    """The model trained on what the snapshot knew. Raises TooLittleData or TrainingFailed.

    A failure stands until it is retried, so that the steps of one run agree on their model.
    """
    inputs = digest(snapshot.inputs, _recipe(snapshot, name))
    key = {"source": snapshot.source.name, "scorer": name, "dated_on": snapshot.as_of, "inputs": inputs}
    found = execute(snapshot.db, "models/find_training.sql", **key).first()
    if found and not (found.has_failed and retry):
        result = Result(*found)
    else:
        result = attempt(snapshot, name, lambda: scorer(name).steps.examples(snapshot))
    result.record(snapshot, name, inputs, snapshot.file_ids)
    if result.has_failed:
        raise TrainingFailed(f"Training {name} as of {snapshot.as_of} failed. {result.message}")
    if result.model_id is None:
        raise TooLittleData(result.message)
    return Model(snapshot.db, result.model_id, snapshot.as_of)


def attempt(snapshot: Snapshot, name: str, examples: Callable[[], "Examples"]) -> Result:
    try:
        with explained(debug=snapshot.settings.debug):
            try:
                return Result(_train(snapshot, name, examples()))
            except TooLittleData as lack:
                return Result(message=str(lack))
    except (Unavailable, UsageError):  # these would stop any model
        raise
    except ClaimwatchError as error:
        snapshot.db.rollback()
        return Result(has_failed=True, message=str(error))


def load(model: Model, name: str) -> Any:
    """Raises Unloadable."""
    scorer(name).steps  # noqa: B018  (importing them defines the model's parts)
    return model.fitted


def _recipe(snapshot: Snapshot, name: str) -> tuple[Any, ...]:
    """All but its rows that names a model. Defaults are left out, so that a new setting renames none."""
    section = getattr(snapshot.settings, name)
    chosen = section.model_dump(mode="json", exclude_defaults=True, exclude=section.NOT_FOR_TRAINING)
    return chosen, snapshot.settings.seed, scorer(name).feature_version


def _train(snapshot: Snapshot, name: str, examples: "Examples") -> str:
    from claimwatch.monitoring.profile import profile
    from claimwatch.quality.features import feature_checks

    db, source, settings, rows_digest = snapshot.db, snapshot.source.name, snapshot.settings, examples.digest()
    model_id = f"{name}-{digest(source, rows_digest, _recipe(snapshot, name))[:12]}"
    if registry.is_readable(db, model_id):
        return model_id
    log.info("%s: training %s as of %s", source, name, snapshot.as_of)
    checks = feature_checks(name, examples.features, examples.outcome)
    run_suite(db, source, "features", snapshot.as_of, model_id, checks)
    db.commit()
    require_passed(db, source, "features", model_id)
    trained = scorer(name).steps.fit(examples, settings)
    card = trained.card | profile(snapshot, examples, trained)
    card |= {
        "rows_digest": rows_digest,
        "settings": getattr(settings, name).model_dump(mode="json"),
        "seed": settings.seed,
        "feature_version": scorer(name).feature_version,
        "versions": code_versions(),
    }
    return registry.store(db, model_id, source, name, replace(trained, card=card))
