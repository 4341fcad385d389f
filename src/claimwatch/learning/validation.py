"""Tries candidates on a split: fits each fold, calibrates on the tuning rows, and only then looks at the test."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.base import is_classifier
from sklearn.metrics import mean_tweedie_deviance
from sklearn.pipeline import Pipeline

from claimwatch.learning import metrics
from claimwatch.learning.calibration import Calibration, Line, LogLine, Method, calibrate, line, log_line
from claimwatch.learning.candidates import Candidate
from claimwatch.learning.estimators import TWEEDIE_POWER
from claimwatch.learning.examples import Examples
from claimwatch.learning.fitting import fit_all, raw_scores
from claimwatch.learning.metrics import Aim
from claimwatch.learning.splits import Split

DEFAULT_AIM = Aim()


@dataclass(frozen=True)
class Trial:
    """How one candidate did."""

    fitted: list[Pipeline]
    """One for each fold."""
    merit: float
    """On the tuning rows: AUROC, or minus the RMSE or Tweedie deviance. Candidates are chosen by this alone."""
    calibration: Calibration | Line | LogLine
    threshold: float | None
    tuning_recall: float | None
    raw: np.ndarray
    """For each test row, the mean of the folds' scores before calibration."""
    predicted: np.ndarray
    figures: dict[str, float]
    """On the test rows."""


def validate(
    examples: Examples,
    candidates: Mapping[str, Candidate],
    parts: Split,
    seed: int,
    aim: Aim = DEFAULT_AIM,
    method: Method = "best",
) -> dict[str, Trial]:
    assert examples.outcome is not None and examples.member is not None
    features, outcome = examples.features, examples.outcome
    fitted, tuning, testing = [], [], []
    for fold in parts.folds:
        fitted.append(fit_all({name: make(seed) for name, make in candidates.items()}, examples, fold.fit))
        rows = fold.tune | parts.test
        scores = raw_scores(fitted[-1], features[rows])
        tuning.append({name: score[fold.tune[rows]] for name, score in scores.items()})
        testing.append({name: score[parts.test[rows]] for name, score in scores.items()})
    truths = [outcome[fold.tune] for fold in parts.folds]
    truth, tested, member = np.concatenate(truths), outcome[parts.test], examples.member[parts.test]

    def trial(name: str) -> Trial:
        pipelines, raw = [fold[name] for fold in fitted], np.mean([fold[name] for fold in testing], axis=0)
        tuned = np.concatenate([fold[name] for fold in tuning])
        if method == "log":
            curve = log_line(tuned, truth)
            deviance = mean_tweedie_deviance(truth, curve(tuned), power=TWEEDIE_POWER)
            figures = metrics.amounts(tested, curve(raw), examples.is_event[parts.test], member)
            return Trial(pipelines, -deviance, curve, None, None, raw, curve(raw), figures)
        if not is_classifier(pipelines[0]):
            straight = line(tuned, truth)
            error, figures = metrics.rmse(truth, straight(tuned)), metrics.regression(tested, straight(raw), member)
            return Trial(pipelines, -error, straight, None, None, raw, straight(raw), figures)
        # Fold by fold: pooled, the folds' differing base rates would count against a weak candidate.
        merit = np.mean([metrics.auroc(part, fold[name]) for part, fold in zip(truths, tuning, strict=True)])
        calibration = calibrate(tuned, truth, method)
        threshold = aim.threshold(truth, calibration(tuned))
        recall = float(np.mean(calibration(tuned[truth > 0]) >= threshold))
        figures = metrics.classification(tested, calibration(raw), threshold, member)
        return Trial(pipelines, float(merit), calibration, threshold, recall, raw, calibration(raw), figures)

    return {name: trial(name) for name in candidates}
