"""The candidates for any day in hospital; and for log(1 + days), which HHP and the study ask for."""

from collections.abc import Iterable

from claimwatch.learning.candidates import (
    CLASSIFIERS,
    REGRESSORS,
    Candidate,
    constant,
    encoded,
    simple_classifier,
    simple_regressor,
)
from claimwatch.learning.estimators import BoostedClassifier, BoostedRegressor
from claimwatch.scorers.members.features import AGE_AND_SEX

REFERENCE_RECIPE = {
    "subsample": 0.3,
    "colsample_bytree": 0.3,
    "colsample_bylevel": 0.3,
    "colsample_bynode": 0.3,
    "eta": 0.01,
    "max_depth": 10,
    "lambda": 40,
}
REFERENCE_ROUNDS = 300
BASELINES = {AGE_AND_SEX: simple_regressor(AGE_AND_SEX), "constant": constant(AGE_AND_SEX)}
CANDIDATES = REGRESSORS | {
    "reference": encoded(lambda seed: BoostedRegressor(REFERENCE_RECIPE, REFERENCE_ROUNDS, patience=None, seed=seed))
}
ANY_DAY = CLASSIFIERS | {
    AGE_AND_SEX: simple_classifier(AGE_AND_SEX),
    "linear": CLASSIFIERS["logistic"],
    "reference": encoded(lambda seed: BoostedClassifier(REFERENCE_RECIPE, REFERENCE_ROUNDS, patience=None, seed=seed)),
}


def named(names: Iterable[str]) -> dict[str, Candidate]:
    return {name: CANDIDATES[name] for name in names}
