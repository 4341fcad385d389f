"""Turns raw scores into predictions that come true on average. Their order is always kept."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import expit, logsumexp
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold

from claimwatch.learning.archive import Stored

Method = Literal["best", "sigmoid", "isotonic", "log"]
"""The last is for regressors whose raw score is the logarithm of a mean."""

FEWEST_EVENTS_FOR_ISOTONIC = 300
# Isotonic steps are flat. A little of the sigmoid keeps the rows on one step in order, and off 0 and 1.
SIGMOID_SHARE = 0.05
# Few rows say little about a slope, so it is drawn towards 1. It stays positive, or reasons would point wrongly.
SLOPE_DOUBT = 0.5
LEAST_SLOPE = 0.05
HEADROOM = 0.7  # twice the highest mean in training


@dataclass(frozen=True)
class Calibration(Stored, kind="calibration"):
    slope: float = 1.0
    intercept: float = 0.0
    steps: np.ndarray | None = None
    """For isotonic calibration, two rows: log-odds, and the probability at each."""
    shift: float = 0.0
    """Added to the log-odds first."""

    @property
    def method(self) -> str:
        return "sigmoid" if self.steps is None else "isotonic"

    def __call__(self, log_odds: np.ndarray) -> np.ndarray:
        smooth = expit(self.slope * (log_odds + self.shift) + self.intercept)
        if self.steps is None:
            return smooth
        return SIGMOID_SHARE * smooth + (1 - SIGMOID_SHARE) * np.interp(log_odds + self.shift, *self.steps)

    def centred(self, log_odds: np.ndarray, rate: float) -> "Calibration":
        """The same curve, shifted until these rows' mean probability is the rate."""
        far = 20 / self.slope

        def excess(shift: float) -> float:
            return replace(self, shift=shift)(log_odds).mean() - rate

        return replace(self, shift=brentq(excess, -far, far)) if excess(-far) < 0 < excess(far) else self


@dataclass(frozen=True)
class Line(Stored, kind="line"):
    """A regressor's calibration."""

    slope: float = 1.0
    intercept: float = 0.0
    method = "linear"

    def __call__(self, raw: np.ndarray) -> np.ndarray:
        return self.slope * raw + self.intercept

    def centred(self, raw: np.ndarray, mean: float) -> "Line":
        return Line(self.slope, float(mean - self.slope * raw.mean()))


@dataclass(frozen=True)
class LogLine(Stored, kind="log line"):
    """The calibration of a regressor whose raw score is the logarithm of a mean."""

    slope: float = 1.0
    intercept: float = 0.0
    highest: float = np.inf
    """Raw scores stop here, so that a row unlike any in training gets no absurd mean."""
    method = "log-linear"

    def __call__(self, raw: np.ndarray) -> np.ndarray:
        return np.exp(self.slope * np.minimum(raw, self.highest) + self.intercept)

    def centred(self, raw: np.ndarray, mean: float) -> "LogLine":
        """The same slope, scaled until these rows have the mean."""
        return LogLine(self.slope, float(np.log(mean / np.exp(self.slope * raw).mean())), float(raw.max()) + HEADROOM)


def log_line(raw: np.ndarray, outcome: np.ndarray) -> LogLine:
    """By Poisson regression, so that the predictions add up to the outcomes. The slope is drawn towards 1."""
    spread, shares = raw - raw.mean(), outcome / outcome.sum()
    # Skewed outcomes carry the evidence of fewer rows than there are.
    evidence = 1 / (shares @ shares)

    def loss(slope: float) -> float:
        return evidence * (logsumexp(slope * spread) - slope * shares @ spread) + ((slope - 1) / SLOPE_DOUBT) ** 2 / 2

    return LogLine(float(minimize_scalar(loss, bounds=(LEAST_SLOPE, 3)).x)).centred(raw, outcome.mean())


def line(raw: np.ndarray, outcome: np.ndarray) -> Line:
    spread, prior = raw - raw.mean(), outcome.var() / SLOPE_DOUBT**2
    slope = (spread @ outcome + prior) / (spread @ spread + prior)
    return Line(max(float(slope), LEAST_SLOPE)).centred(raw, outcome.mean())


def calibrate(log_odds: np.ndarray, outcome: np.ndarray, method: Method = "best") -> Calibration:
    """Fit to rows that the model never saw. The best method is the one that better predicts rows left out of it."""
    if method != "best":
        return {"sigmoid": sigmoid, "isotonic": isotonic}[method](log_odds, outcome)
    if outcome.sum() < FEWEST_EVENTS_FOR_ISOTONIC:
        return sigmoid(log_odds, outcome)
    folds = list(KFold(3, shuffle=True, random_state=0).split(log_odds))
    losses = {
        fit: sum(log_loss(outcome[b], fit(log_odds[a], outcome[a])(log_odds[b]), labels=[0, 1]) for a, b in folds)
        for fit in (sigmoid, isotonic)
    }
    return min(losses, key=losses.__getitem__)(log_odds, outcome)


def sigmoid(log_odds: np.ndarray, outcome: np.ndarray) -> Calibration:
    return Calibration(*logistic_line(log_odds, outcome, SLOPE_DOUBT, LEAST_SLOPE))


def isotonic(log_odds: np.ndarray, outcome: np.ndarray) -> Calibration:
    fitted = IsotonicRegression().fit(log_odds, outcome)
    return replace(sigmoid(log_odds, outcome), steps=np.array([fitted.X_thresholds_, fitted.y_thresholds_]))


def logistic_line(
    log_odds: np.ndarray, outcome: np.ndarray, doubt: float = np.inf, least_slope: float | None = None
) -> tuple[float, float]:
    """The slope and intercept that fit the outcomes best, given a normal prior on the slope around 1."""
    centre = log_odds.mean()
    spread = log_odds - centre

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        fitted, pull = line[0] * spread + line[1], (line[0] - 1) / doubt**2
        error = expit(fitted) - outcome
        total = np.sum(np.logaddexp(0, fitted) - outcome * fitted) + pull * (line[0] - 1) / 2
        return total, np.array([error @ spread + pull, error.sum()])

    slope, level = minimize(loss, [1, centre], jac=True, bounds=[(least_slope, None), (None, None)]).x
    return float(slope), float(level - slope * centre)
