"""Fits a scorer's short list beside its baseline, keeps the one that held-out rows prefer, and refits it on all."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline

from claimwatch.learning.calibration import Calibration, Line, LogLine, Method
from claimwatch.learning.candidates import Candidate
from claimwatch.learning.estimators import settled
from claimwatch.learning.examples import Examples
from claimwatch.learning.fitting import fit_all, on_one_blas_thread
from claimwatch.learning.forms import form_of
from claimwatch.learning.metrics import Aim, calibration_bins
from claimwatch.learning.outcomes import TooLittleData, Trained
from claimwatch.learning.predictor import CrossFitted, Predictor, fold_of
from claimwatch.learning.reasons import top_features
from claimwatch.learning.splits import Split, is_mixed, split
from claimwatch.learning.validation import DEFAULT_AIM, validate

FEWEST_EVENTS = 100
FEWEST_EVENTS_FOR_BASELINE = 5
CROSS_FITTED_FOLDS = 3
ROWS_FOR_SUMMARIES = 2_000
ROWS_FOR_CENTRING = 20_000


@on_one_blas_thread
def select(
    examples: Examples,
    candidates: Mapping[str, Candidate],
    seed: int,
    *,
    parts: Split | None = None,
    cross_fit: bool = False,
    centre: bool = False,
    fewest_events: int = FEWEST_EVENTS,
    aim: Aim = DEFAULT_AIM,
    calibration: Method = "best",
) -> Trained:
    """Train and choose. The first candidate is the baseline.

    `parts` is for a source that comes with a split of its own. `centre` sets the refitted model's level afresh even
    where the split is not one of time.
    """
    features, outcome = examples.features, examples.outcome
    assert outcome is not None and examples.member is not None
    baseline, whole = next(iter(candidates)), examples.is_whole
    events = int(examples.is_event[whole].sum())
    if min(events, whole.sum() - events) < FEWEST_EVENTS_FOR_BASELINE:
        raise TooLittleData(f"{events} events in {whole.sum():,} closed examples are too few for a baseline")
    card: dict[str, Any] = {"rows": len(outcome), "events": events, "features": list(features), "baseline": baseline}
    parts = (parts or split(examples, seed)) if events >= fewest_events else None
    if parts is None:
        lack = f"are fewer than {fewest_events}" if events < fewest_events else "fall on too few members to validate"
        card |= {"candidate": baseline, "why": f"the baseline, as {events} training events {lack}"}
        card |= {"metrics": {}, "calibration": []}
        unfitted, threshold, held_out = candidates[baseline](seed), None, None
        curve = Calibration() if is_classifier(unfitted) else LogLine() if calibration == "log" else Line()
    else:
        trials = validate(examples, candidates, parts, seed, aim, calibration)
        winner = max(trials, key=lambda name: trials[name].merit)
        best = trials[winner]
        why = "the baseline, as no candidate beat it" if winner == baseline else "the best candidate"
        card |= {
            "candidate": winner,
            "why": f"{why} on {parts.description}",
            "metrics": {name: trial.figures for name, trial in trials.items()},
            "calibration": calibration_bins(outcome[parts.test], best.predicted),
            "calibration_method": best.calibration.method,
        }
        unfitted, curve, threshold = _settled(best.fitted), best.calibration, best.threshold
        held_out = features.filter(["age"])[parts.test].assign(
            member_id=examples.member[parts.test].to_numpy(),
            outcome=outcome[parts.test],
            is_event=examples.is_event[parts.test],
            score=best.predicted,
        )
    final = []
    for own in _final_rows(examples, cross_fit):
        rows = own & whole
        [pipeline] = fit_all({"final": clone(unfitted)}, examples, own).values()
        model = Predictor(pipeline[0], form_of(pipeline[-1]), curve, threshold)
        latest = parts.latest if parts else None
        model = _adjusted(model, examples, rows, rows if latest is None and centre else latest)
        if is_classifier(pipeline) and threshold is None:
            model.threshold = aim.threshold(outcome[rows], model.predict(features[rows]))
        final.append(model)
    sample = _sample(examples, whole)
    card |= {"attrition": examples.attrition, "top_features": top_features(pipeline, sample)}
    return Trained(CrossFitted(final) if cross_fit else final[0], card, held_out)


def _sample(examples: Examples, rows: np.ndarray, most: int = ROWS_FOR_SUMMARIES) -> pd.DataFrame:
    return examples.features.iloc[np.flatnonzero(rows)[:: 1 + rows.sum() // most]]


def _settled(fitted: list[Pipeline]) -> Pipeline:
    return clone(fitted[0]).set_params(**{fitted[0].steps[-1][0]: settled([fold[-1] for fold in fitted])})


def _final_rows(examples: Examples, cross_fit: bool) -> list[np.ndarray]:
    assert examples.outcome is not None and examples.member is not None
    if not cross_fit:
        return [np.ones(len(examples.outcome), bool)]
    others = [fold_of(examples.member, CROSS_FITTED_FOLDS) != fold for fold in range(CROSS_FITTED_FOLDS)]
    if not all(is_mixed(examples.is_event[rows]) for rows in others):
        raise TooLittleData("the events fall on too few members to score each member by the others")
    return others


def _adjusted(model: Predictor, examples: Examples, rows: np.ndarray, latest: np.ndarray | None) -> Predictor:
    """With the usual effects of its own training rows, and the level of the latest period."""
    assert examples.outcome is not None
    effects = model.form.effects(model.encoder.transform(_sample(examples, rows))).astype(np.float32)
    model = replace(model, usual_effects=effects.mean(axis=0, dtype=float).astype(np.float32))
    if latest is None:
        return model
    # The curve carried older models over to the latest period. This model has seen it, so its level differs.
    raw = model.raw(_sample(examples, latest, ROWS_FOR_CENTRING))
    return replace(model, calibration=model.calibration.centred(raw, examples.outcome[latest].mean()))
