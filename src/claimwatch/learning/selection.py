"""Fits a scorer's short list beside its baseline, and keeps the one that held-out rows prefer."""

from collections.abc import Mapping

import numpy as np
from sklearn import metrics
from sklearn.base import is_classifier

from claimwatch.learning.candidates import Candidate
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import TooLittleData, Trained
from claimwatch.learning.predictor import CrossFitted, Predictor, fold_of
from claimwatch.learning.splits import split

FEWEST_EVENTS = 100
FEWEST_EVENTS_FOR_BASELINE = 5
FOLDS = 3


def select(examples: Examples, candidates: Mapping[str, Candidate], seed: int, *, cross_fit: bool = False) -> Trained:
    """Train and choose. The first candidate is the baseline. An event is an outcome other than zero."""
    features, outcome = examples.features, examples.outcome
    assert outcome is not None and examples.member is not None
    baseline, events = next(iter(candidates)), int(np.count_nonzero(outcome))
    if min(events, len(outcome) - events) < FEWEST_EVENTS_FOR_BASELINE:
        raise TooLittleData(f"{events} events in {len(outcome):,} closed examples are too few for a baseline")

    def fit(name: str, rows: np.ndarray, calibration: np.ndarray) -> Predictor:
        predictor = Predictor(candidates[name](seed).fit(features[rows], outcome[rows]))
        return predictor.calibrated(features[calibration], outcome[calibration]) if calibration.any() else predictor

    card = {
        "rows": len(outcome),
        "events": events,
        "features": list(features),
        "attrition": examples.attrition,
    }
    tune = np.zeros(len(outcome), bool)
    if events < FEWEST_EVENTS:
        winner = baseline
        card |= {
            "why": f"the baseline, as {events} training events are fewer than {FEWEST_EVENTS}",
            "metrics": {},
        }
    else:
        parts = split(examples, seed)
        tune = parts.tune
        fitted = {name: fit(name, parts.fit, tune) for name in candidates}
        tuning = {name: _figures(model, examples, tune) for name, model in fitted.items()}
        winner = max(tuning, key=lambda name: tuning[name].get("auroc", -tuning[name].get("rmse", 0)))
        why = "the baseline, as no candidate beat it" if winner == baseline else "the best candidate"
        figures = {name: _figures(model, examples, parts.test) for name, model in fitted.items()}
        card |= {"why": f"{why} on {parts.description}", "metrics": figures}
    card["candidate"] = winner
    if not cross_fit:
        return Trained(fit(winner, ~tune, tune), card)
    others = [fold_of(examples.member, FOLDS) != fold for fold in range(FOLDS)]
    if any(len(set(outcome[rows & ~tune])) < 2 for rows in others):
        raise TooLittleData(f"{events} events fall on too few members to score each by the others")
    return Trained(CrossFitted([fit(winner, rows & ~tune, rows & tune) for rows in others]), card)


def _figures(model: Predictor, examples: Examples, rows: np.ndarray) -> dict[str, float]:
    assert examples.outcome is not None
    outcome, predicted = examples.outcome[rows], model.predict(examples.features[rows])
    if is_classifier(model.pipeline):
        return {
            "auroc": metrics.roc_auc_score(outcome, predicted),
            "brier": metrics.brier_score_loss(outcome, predicted),
        }
    return {"rmse": metrics.root_mean_squared_error(outcome, predicted)}
