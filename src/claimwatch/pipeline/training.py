"""Which model is in force on a date, training it first if it is missing."""

import logging
from dataclasses import replace

from claimwatch.bundle import code_versions, digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.learning import registry
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.registry import Model
from claimwatch.quality.suites import require_passed, run_suite
from claimwatch.scorers import scorer, scorers_of
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)


def models_in_force(snapshot: Snapshot) -> tuple[dict[str, Model], dict[str, str]]:
    """Each scorer's model, where it has one, and a note for each scorer."""
    month = snapshot.as_of.replace(day=1)
    dates = [snapshot.at(day) for day in [month, *(day for day in snapshot.deliveries if day > month)]]
    models, notes = {}, {}
    for name in scorers_of(snapshot.source.name):
        for dated in dates:
            try:
                models[name] = model = model_as_of(dated, name)
            except TooLittleData as lack:
                notes[name] = f"nothing published: {lack}"
            else:
                notes[name] = f"{model.card['candidate']}: {model.card['why']}"
                break
    return models, notes


def model_as_of(snapshot: Snapshot, name: str) -> Model:
    """The model trained on what the snapshot knew. Raises TooLittleData."""
    own_settings = getattr(snapshot.settings, name).model_dump()
    key = {
        "source": snapshot.source.name,
        "scorer": name,
        "dated_on": snapshot.as_of,
        "inputs": digest(snapshot.inputs, own_settings),
    }
    found = execute(snapshot.db, "models/find_training.sql", **key).first()
    model_id, message = (found.model_id, found.message) if found else _train(snapshot, name)
    if not found or found.dated_on != snapshot.as_of:
        outcome = {"file_ids": snapshot.file_ids, "model_id": model_id, "message": message}
        execute(snapshot.db, "models/record_training.sql", **key, **outcome)
        snapshot.db.commit()
    if model_id is None:
        raise TooLittleData(message)
    return Model(snapshot.db, model_id, snapshot.as_of)


def _train(snapshot: Snapshot, name: str) -> tuple[str | None, str | None]:
    """The id of the model, or why there is none."""
    from claimwatch.quality.features import feature_checks

    db, source, settings = snapshot.db, snapshot.source.name, snapshot.settings
    recipe = {
        "settings": getattr(settings, name).model_dump(),
        "seed": settings.seed,
        "versions": code_versions(),
    }
    try:
        examples = scorer(name).examples(snapshot)
        model_id = f"{name}-{digest(source, examples.digest(), recipe)[:12]}"
        if not registry.is_stored(db, model_id):
            log.info("%s: training %s as of %s", source, name, snapshot.as_of)
            checks = feature_checks(name, examples.features, examples.outcome)
            run_suite(db, source, "features", snapshot.as_of, model_id, checks)
            db.commit()
            require_passed(db, source, "features", model_id)
            trained = scorer(name).fit(examples, settings)
            registry.store(db, model_id, source, name, replace(trained, card=trained.card | recipe))
    except TooLittleData as lack:
        return None, str(lack)
    return model_id, None
