"""The candidates for log(1 + days): the shared regressors, two baselines and the reference recipe."""

from collections.abc import Iterable

from claimwatch.learning.candidates import REGRESSORS, Candidate, constant, encoded, simple_regressor
from claimwatch.learning.estimators import BoostedRegressor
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


def named(names: Iterable[str]) -> dict[str, Candidate]:
    return {name: CANDIDATES[name] for name in names}
