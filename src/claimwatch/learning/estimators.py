"""The estimators that scikit-learn and XGBoost do not offer as they are needed here.

Those that stop early watch the last of their rows. `fitting` puts rows in order of member, so that these are
whole members that the rest do not share.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xgboost
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.linear_model import TweedieRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor

from claimwatch.learning.forms import Form, Layers, Linear, Mean, Trees, form_of

WATCHED_SHARE = 0.15
# A fold fits on about half of the rows, and all of them bear a few more rounds.
MORE_ROUNDS = 1.25
TWEEDIE_POWER = 1.5
UNCAPPED_SHARE = 0.997

Weights = np.ndarray | None


class Estimator(BaseEstimator):
    """One whose `fit` leaves its result in `form_`."""

    form_: Form

    def decision_function(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self.form_.raw(matrix)

    def predict(self, matrix: sparse.csr_matrix) -> np.ndarray:
        raw = self.form_.raw(matrix)
        return (raw > 0).astype(int) if is_classifier(self) else raw


@dataclass(eq=False)
class Boosted(Estimator):
    """XGBoost with its own `params`. It stops `patience` rounds after its best, or runs all rounds if that is None."""

    params: dict[str, Any] | None = None
    rounds: int = 600
    patience: int | None = 50
    balanced: bool = False
    seed: int = 0

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray, sample_weight: Weights = None) -> Self:
        objective = "binary:logistic" if is_classifier(self) else "reg:squarederror"
        params = {"objective": objective, "seed": self.seed, "verbosity": 0, **(self.params or {})}
        weight = _weights(outcome, sample_weight)
        if self.balanced:
            weight = weight * np.where(outcome > 0, 1 / outcome.mean(), 1 / (1 - outcome.mean())) / 2

        def rows(part: slice, like: xgboost.DMatrix | None = None) -> xgboost.DMatrix:
            cells = {"data": matrix[part], "label": outcome[part], "weight": weight[part]}
            if params.get("booster") == "gblinear" or like:
                return xgboost.DMatrix(**cells)
            return xgboost.QuantileDMatrix(**cells, max_bin=params.get("max_bin", 256))

        if self.patience is None:
            self.form_, self.rounds_ = Trees(xgboost.train(params, rows(slice(None)), self.rounds)), self.rounds
            return self
        cut = _first_watched(outcome)
        fitted = rows(slice(cut))
        watched = [(rows(slice(cut, None), fitted), "watched")]
        booster = xgboost.train(
            params, fitted, self.rounds, evals=watched, early_stopping_rounds=self.patience, verbose_eval=False
        )
        self.rounds_ = booster.best_iteration + 1
        # A linear booster has no rounds to cut off.
        self.form_ = Trees(booster.copy() if params.get("booster") == "gblinear" else booster[: self.rounds_])
        return self


@dataclass(eq=False)
class Network(Estimator):
    """scikit-learn's ReLU network with Adam, stopped on loss: its own rule, accuracy, is blind to rare events."""

    layers: tuple[int, ...] = (180, 110)
    alpha: float = 0.1
    learning_rate: float = 0.001
    epochs: int = 40
    patience: int = 3
    seed: int = 0

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray, sample_weight: Weights = None) -> Self:
        cut, classifies = _first_watched(outcome), is_classifier(self)
        network = (MLPClassifier if classifies else MLPRegressor)(
            hidden_layer_sizes=self.layers,
            alpha=self.alpha,
            learning_rate_init=self.learning_rate,
            batch_size=min(cut, max(64, min(cut // 50, 512))),
            random_state=np.random.RandomState(self.seed),
        )
        fitted, watched, truth = matrix[:cut], matrix[cut:], outcome[cut:]
        weight = _weights(outcome, sample_weight)
        losses: list[float] = []
        states = []
        while len(losses) < self.epochs and (not losses or len(losses) - np.argmin(losses) <= self.patience):
            network.partial_fit(
                fitted, outcome[:cut], sample_weight=weight[:cut], **({"classes": [0, 1]} if classifies else {})
            )
            layers = ([layer.astype(float) for layer in part] for part in (network.coefs_, network.intercepts_))
            states.append(Layers(*layers))
            raw = states[-1].raw(watched)
            losses.append(weight[cut:] @ (np.logaddexp(0, raw) - truth * raw if classifies else (raw - truth) ** 2))
        self.form_ = states[np.argmin(losses)]
        return self


@dataclass(eq=False)
class Blend(Estimator):
    """The weighted mean of its members' log-odds or predictions."""

    members: list[Any]
    weights: tuple[float, ...] | None = None

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray, sample_weight: Weights = None) -> Self:
        return self.of_fitted([clone(member).fit(matrix, outcome, sample_weight) for member in self.members])

    def of_fitted(self, members: list[Any]) -> Self:
        self.members_, self.form_ = members, Mean(list(map(form_of, members)), self.weights)
        return self


class BoostedClassifier(ClassifierMixin, Boosted):
    pass


class BoostedRegressor(RegressorMixin, Boosted):
    pass


class NetworkClassifier(ClassifierMixin, Network):
    pass


class NetworkRegressor(RegressorMixin, Network):
    pass


class BlendClassifier(ClassifierMixin, Blend):
    pass


class BlendRegressor(RegressorMixin, Blend):
    pass


class BoostedLogMean(BoostedRegressor):
    """Its raw score is the logarithm of the mean of a skewed outcome, less a constant that calibration restores."""

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray, sample_weight: Weights = None) -> Self:
        return super().fit(matrix, _capped_and_scaled(outcome), sample_weight)


class LinearLogMean(RegressorMixin, Estimator):
    """The same from a Tweedie regression. The `penalty` counts for less as rows grow in number."""

    def __init__(self, penalty: float = 1000) -> None:
        self.penalty = penalty

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray, sample_weight: Weights = None) -> Self:
        model = TweedieRegressor(power=TWEEDIE_POWER, alpha=self.penalty / len(outcome), max_iter=300, tol=1e-3)
        model.fit(matrix.astype(float), _capped_and_scaled(outcome), sample_weight)
        self.form_ = Linear(model.coef_, float(model.intercept_))
        return self


def settled(fitted: list[Any]) -> Any:
    """An unfitted copy of estimators that were fitted fold by fold, set to run as long as they found best.

    It then needs no rows to watch, and its scores spread as theirs did, so their calibration suits it.
    """
    estimator = clone(fitted[0])
    if isinstance(estimator, Boosted) and estimator.patience is not None:
        rounds = round(MORE_ROUNDS * np.mean([each.rounds_ for each in fitted]))
        return estimator.set_params(rounds=min(rounds, estimator.rounds), patience=None)
    if isinstance(estimator, Blend):
        members = zip(*(each.members_ for each in fitted), strict=True)
        return estimator.set_params(members=[settled(list(member)) for member in members])
    return estimator


def _weights(outcome: np.ndarray, given: Weights) -> np.ndarray:
    return np.ones(len(outcome)) if given is None else given


def _capped_and_scaled(outcome: np.ndarray) -> np.ndarray:
    """Capped, so that a few huge ones do not steer the fit, and with a mean of 1, so that the unit does not."""
    capped = outcome.clip(max=np.quantile(outcome[outcome > 0], UNCAPPED_SHARE))
    return capped / capped.mean()


def _first_watched(outcome: np.ndarray) -> int:
    return int(len(outcome) * (1 - WATCHED_SHARE))
