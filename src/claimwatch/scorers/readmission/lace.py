"""The baseline: the LACE index (van Walraven and others, CMAJ, 2010), turned into a probability."""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline, make_pipeline

from claimwatch.learning.archive import Stored
from claimwatch.learning.calibration import sigmoid
from claimwatch.learning.estimators import Estimator
from claimwatch.learning.forms import Linear
from claimwatch.scorers.readmission.features import CHARLSON, EMERGENCIES, LENGTH, UNPLANNED

# For each feature, the least value that earns each number of points.
POINTS = {
    LENGTH: {0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 7: 5, 14: 7},
    UNPLANNED: {0: 0, 1: 3},
    CHARLSON: {0: 0, 1: 1, 2: 2, 3: 3, 4: 5},
    EMERGENCIES: {0: 0, 1: 1, 2: 2, 3: 3, 4: 4},
}
# Where the slope starts from. The outcomes move it, but a handful of them cannot turn it round.
LOG_ODDS_A_POINT = 0.15


def lace(seed: int) -> Pipeline:
    return make_pipeline(LacePoints(), PointsClassifier())


def points(features: pd.DataFrame) -> np.ndarray:
    """The points for length, acuity, comorbidity and emergency visits. Their sum is the index, from 0 to 19."""
    places = {name: np.digitize(features[name].to_numpy(float), list(scale)) - 1 for name, scale in POINTS.items()}
    return np.column_stack([np.array(list(scale.values()))[places[name]] for name, scale in POINTS.items()])


class LacePoints(TransformerMixin, BaseEstimator, Stored, kind="lace points"):
    """Stands in for the Encoder: each feature's points, less the mean stay's."""

    numbers_: list[str]
    mean_: np.ndarray

    def fit(self, features: pd.DataFrame, outcome: object = None) -> Self:
        self.numbers_, self.mean_ = list(POINTS), points(features).mean(axis=0)
        return self

    def transform(self, features: pd.DataFrame) -> sparse.csr_matrix:
        return sparse.csr_matrix(points(features) - self.mean_)

    def sources(self) -> list[tuple[str, str | None]]:
        return [(name, None) for name in self.numbers_]


class PointsClassifier(ClassifierMixin, Estimator):
    """Every point is worth the same."""

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray) -> Self:
        curve = sigmoid(LOG_ODDS_A_POINT * matrix.toarray().sum(axis=1), outcome)
        self.form_ = Linear(np.full(matrix.shape[1], LOG_ODDS_A_POINT * curve.slope), curve.intercept)
        return self
