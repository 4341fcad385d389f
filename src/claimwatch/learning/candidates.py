"""The candidates that scorers draw their short lists from. Each is an Encoder followed by one estimator."""

from collections.abc import Callable
from typing import Any

from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline

from claimwatch.learning.encoder import Encoder
from claimwatch.learning.estimators import (
    TWEEDIE_POWER,
    BlendClassifier,
    BlendRegressor,
    BoostedClassifier,
    BoostedLogMean,
    BoostedRegressor,
    LinearLogMean,
    NetworkClassifier,
    NetworkRegressor,
)

Candidate = Callable[[int], Pipeline]
"""Makes an unfitted pipeline from a seed."""

TREES = {
    "eta": 0.06,
    "max_depth": 5,
    "min_child_weight": 5,
    "lambda": 30,
    "subsample": 0.8,
    "colsample_bytree": 0.3,
    "max_bin": 32,
}
# The default updater races its threads, so it would give another model on each run.
LINEAR = {"booster": "gblinear", "updater": "coord_descent", "eta": 0.5, "lambda": 0.01}
LINEAR_ROUNDS = 60
TWEEDIE = {"objective": "reg:tweedie", "tweedie_variance_power": TWEEDIE_POWER, "eta": 0.1, "max_depth": 4}


def encoded(estimator: Callable[[int], Any], *columns: str) -> Candidate:
    """A candidate from an estimator, on the named features or on all."""
    return lambda seed: make_pipeline(Encoder(list(columns) or None), estimator(seed))


def simple_classifier(*columns: str) -> Candidate:
    """A baseline on a few columns. On one category, it is a table of rates shrunk towards the mean."""
    return encoded(lambda _: LogisticRegression(), *columns)


def simple_regressor(*columns: str) -> Candidate:
    return encoded(lambda _: Ridge(alpha=10), *columns)


def simple_log_mean(*columns: str) -> Candidate:
    return encoded(lambda _: LinearLogMean(penalty=1), *columns)


def constant(column: str) -> Candidate:
    """The mean outcome. It reads one column only to count the rows."""
    return encoded(lambda _: DummyRegressor(), column)


def _logistic(class_weight: str | None = None) -> LogisticRegression:
    return LogisticRegression(C=0.005 if class_weight else 0.02, class_weight=class_weight, max_iter=300, tol=1e-4)


def _forest(seed: int, class_weight: str | None = None) -> RandomForestClassifier:
    return RandomForestClassifier(
        100, min_samples_leaf=15, max_samples=0.5, class_weight=class_weight, n_jobs=-1, random_state=seed
    )


def _linear(seed: int) -> BoostedRegressor:
    return BoostedRegressor(LINEAR, rounds=LINEAR_ROUNDS, patience=3, seed=seed)


def _tweedie(seed: int) -> BoostedLogMean:
    return BoostedLogMean(TREES | TWEEDIE, patience=25, seed=seed)


CLASSIFIERS: dict[str, Candidate] = {
    "logistic": encoded(lambda _: _logistic()),
    "forest": encoded(_forest),
    "xgboost": encoded(lambda seed: BoostedClassifier(TREES, seed=seed)),
    "network": encoded(lambda seed: NetworkClassifier(seed=seed)),
    "blend": encoded(lambda seed: BlendClassifier([_logistic(), BoostedClassifier(TREES, seed=seed)], (1, 3))),
    "balanced_logistic": encoded(lambda _: _logistic("balanced")),
    "balanced_forest": encoded(lambda seed: _forest(seed, "balanced")),
    "balanced_xgboost": encoded(lambda seed: BoostedClassifier(TREES, balanced=True, seed=seed)),
}
REGRESSORS: dict[str, Candidate] = {
    "xgboost": encoded(lambda seed: BoostedRegressor(TREES, seed=seed)),
    "linear": encoded(_linear),
    "network": encoded(lambda seed: NetworkRegressor((32, 16), seed=seed)),
    "blend": encoded(lambda seed: BlendRegressor([_linear(seed), BoostedRegressor(TREES, seed=seed)])),
}
LOG_MEANS: dict[str, Candidate] = {
    "xgboost": encoded(_tweedie),
    "linear": encoded(lambda _: LinearLogMean()),
    "blend": encoded(lambda seed: BlendRegressor([LinearLogMean(), _tweedie(seed)], (1, 3))),
}
