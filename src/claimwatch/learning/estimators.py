"""The estimators that scikit-learn and XGBoost do not offer as they are needed here.

Those that stop early watch the last of their rows. `fitting` puts rows in order of member, so that these are
whole members that the rest do not share.
"""

from typing import Any, Self

import numpy as np
import xgboost
from scipy import sparse
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.neural_network import MLPClassifier, MLPRegressor

WATCHED_SHARE = 0.15
SURE = 1e-4
# A fold fits on about half of the rows, and all of them bear a few more rounds.
MORE_ROUNDS = 1.25


def raw_score(estimator: Any, rows: Any) -> np.ndarray:
    """A classifier's log-odds before calibration, or a regressor's prediction."""
    if not is_classifier(estimator):
        return np.asarray(estimator.predict(rows), float)
    if hasattr(estimator, "decision_function"):
        return np.asarray(estimator.decision_function(rows), float)
    return logit(estimator.predict_proba(rows)[:, 1].astype(float).clip(SURE, 1 - SURE))


class LogOddsClassifier(ClassifierMixin):
    """Makes a classifier of an estimator whose `raw` gives log-odds."""

    classes_ = np.array([0, 1])
    raw: Any

    def decision_function(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self.raw(matrix)

    def predict_proba(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return expit(np.outer(self.raw(matrix), [-1, 1]))

    def predict(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return (self.raw(matrix) > 0).astype(int)


class RawRegressor(RegressorMixin):
    """Makes a regressor of an estimator whose `raw` gives predictions."""

    raw: Any

    def predict(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self.raw(matrix)


class Boosted(BaseEstimator):
    """XGBoost with its own `params`. It stops `patience` rounds after its best, or runs all rounds if that is None."""

    def __init__(
        self,
        params: dict[str, Any] | None = None,
        rounds: int = 600,
        patience: int | None = 50,
        balanced: bool = False,
        seed: int = 0,
    ) -> None:
        self.params = params
        self.rounds = rounds
        self.patience = patience
        self.balanced = balanced
        self.seed = seed

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray) -> Self:
        objective = "binary:logistic" if is_classifier(self) else "reg:squarederror"
        params = {"objective": objective, "seed": self.seed, "verbosity": 0, **(self.params or {})}
        weight = np.where(outcome > 0, 1 / outcome.mean(), 1 / (1 - outcome.mean())) / 2 if self.balanced else None

        def rows(part: slice, like: xgboost.DMatrix | None = None) -> xgboost.DMatrix:
            cells = {"data": matrix[part], "label": outcome[part], "weight": None if weight is None else weight[part]}
            if params.get("booster") == "gblinear" or like:
                return xgboost.DMatrix(**cells)
            return xgboost.QuantileDMatrix(**cells, max_bin=params.get("max_bin", 256))

        if self.patience is None:
            self.booster_, self.rounds_ = xgboost.train(params, rows(slice(None)), self.rounds), self.rounds
            return self
        cut = _first_watched(outcome)
        fitted = rows(slice(cut))
        watched = [(rows(slice(cut, None), fitted), "watched")]
        booster = xgboost.train(
            params, fitted, self.rounds, evals=watched, early_stopping_rounds=self.patience, verbose_eval=False
        )
        self.rounds_ = booster.best_iteration + 1
        # A linear booster has no rounds to cut off.
        self.booster_ = booster.copy() if params.get("booster") == "gblinear" else booster[: self.rounds_]
        return self

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self.booster_.predict(xgboost.DMatrix(matrix), output_margin=True).astype(float)


class Network(BaseEstimator):
    """scikit-learn's ReLU network with Adam, stopped on loss: its own rule, accuracy, is blind to rare events."""

    def __init__(
        self,
        layers: tuple[int, ...] = (180, 110),
        alpha: float = 0.1,
        learning_rate: float = 0.001,
        epochs: int = 40,
        patience: int = 3,
        seed: int = 0,
    ) -> None:
        self.layers = layers
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.patience = patience
        self.seed = seed

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray) -> Self:
        cut, classifies = _first_watched(outcome), is_classifier(self)
        network = (MLPClassifier if classifies else MLPRegressor)(
            hidden_layer_sizes=self.layers,
            alpha=self.alpha,
            learning_rate_init=self.learning_rate,
            batch_size=min(cut, max(64, min(cut // 50, 512))),
            random_state=np.random.RandomState(self.seed),
        )
        fitted, watched, truth = matrix[:cut], matrix[cut:], outcome[cut:]
        losses: list[float] = []
        states = []
        while len(losses) < self.epochs and (not losses or len(losses) - np.argmin(losses) <= self.patience):
            network.partial_fit(fitted, outcome[:cut], **({"classes": [0, 1]} if classifies else {}))
            states.append([[layer.astype(float) for layer in part] for part in (network.coefs_, network.intercepts_)])
            self.weights_, self.biases_ = states[-1]
            raw = self.raw(watched)
            losses.append(np.mean(np.logaddexp(0, raw) - truth * raw if classifies else (raw - truth) ** 2))
        self.weights_, self.biases_ = states[np.argmin(losses)]
        return self

    def activations(self, matrix: sparse.csr_matrix) -> list[np.ndarray]:
        """What each layer sums, before its ReLU."""
        sums = [matrix @ self.weights_[0] + self.biases_[0]]
        for weights, biases in zip(self.weights_[1:], self.biases_[1:], strict=True):
            sums.append(sums[-1].clip(min=0) @ weights + biases)
        return sums

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self.activations(matrix)[-1].ravel()


class Blend(BaseEstimator):
    """The weighted mean of its members' log-odds or predictions."""

    def __init__(self, members: list[Any], weights: tuple[float, ...] | None = None) -> None:
        self.members = members
        self.weights = weights

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray) -> Self:
        self.members_ = [clone(member).fit(matrix, outcome) for member in self.members]
        return self

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return np.average([raw_score(member, matrix) for member in self.members_], axis=0, weights=self.weights)


class BoostedClassifier(LogOddsClassifier, Boosted):
    pass


class BoostedRegressor(RawRegressor, Boosted):
    pass


class NetworkClassifier(LogOddsClassifier, Network):
    pass


class NetworkRegressor(RawRegressor, Network):
    pass


class BlendClassifier(LogOddsClassifier, Blend):
    pass


class BlendRegressor(RawRegressor, Blend):
    pass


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


def _first_watched(outcome: np.ndarray) -> int:
    return int(len(outcome) * (1 - WATCHED_SHARE))
