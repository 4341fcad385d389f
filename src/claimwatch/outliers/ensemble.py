"""A default detector for any numeric table."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.ensemble import IsolationForest
from sklearn.utils.validation import check_is_fitted, validate_data

from claimwatch.outliers.mahalanobis import PCAMahalanobis


class OutlierEnsemble(BaseEstimator):
    """The mean of several detectors' standardised scores."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.forest_ = IsolationForest(random_state=self.random_state).fit(rows)
        self.pca_ = PCAMahalanobis(variance=1).fit(rows)
        each = self._each(rows)
        self.centre_, self.spread_ = each.mean(axis=0), each.std(axis=0) + 1e-12
        self.scores_ = self.anomaly_score(X)
        return self

    def anomaly_score(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return ((self._each(rows) - self.centre_) / self.spread_).mean(axis=1)

    def _each(self, rows: np.ndarray) -> np.ndarray:
        return np.c_[-self.forest_.score_samples(rows), self.pca_.anomaly_score(rows)]
