"""A default detector for any numeric table."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.ensemble import IsolationForest
from sklearn.metrics import pairwise_distances_chunked
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from claimwatch.learning.archive import Stored
from claimwatch.learning.forms import Trees, booster_of
from claimwatch.outliers.search import distinct

TREES = 200
# A neighbourhood this wide is as well measured on a sample, and reaches past a cluster of outliers.
SAMPLE, NEIGHBOURHOOD = 1500, 0.05
CORE = 0.8


class OutlierEnsemble(BaseEstimator, Stored, kind="outlier ensemble"):
    """A mix of five standardised scores, none of which depends on the columns' units.

    They are an isolation forest; a robust Mahalanobis distance; and the distance to the nearest 5% of rows, with
    columns scaled by range, by standard deviation, and by range among the rows that the forest finds ordinary.
    """

    n_features_in_: int
    scale_: np.ndarray
    min_: np.ndarray
    depths_: Trees
    distances_: list["RobustDistance | WideDistance"]
    centre_: np.ndarray
    spread_: np.ndarray
    scores_: np.ndarray

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        scaler = MinMaxScaler().fit(rows)
        self.scale_, self.min_, rows = scaler.scale_, scaler.min_, scaler.transform(rows)
        forest = IsolationForest(n_estimators=TREES, random_state=self.random_state).fit(rows)
        self.depths_ = Trees(booster_of(forest, _relative_depths))
        sample = rows[check_random_state(self.random_state).permutation(len(rows))[:SAMPLE]]
        ordinary = sample[_lowest(-self.depths_.raw(sample))]
        ones, deviations = np.ones(rows.shape[1]), StandardScaler().fit(rows).scale_
        self.distances_ = [
            RobustDistance.fit(sample, deviations),
            WideDistance(sample, ones),
            WideDistance(sample, deviations),
            WideDistance(ordinary, ones),
        ]
        each = self._each(rows)
        standard = StandardScaler().fit(each)
        self.centre_, self.spread_ = standard.mean_, standard.scale_
        self.scores_ = self._mix(each)
        return self

    def anomaly_score(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._mix(self._each(validate_data(self, X, dtype=np.float64, reset=False) * self.scale_ + self.min_))

    def _each(self, rows: np.ndarray) -> np.ndarray:
        rows, inverse = distinct(rows)
        return np.column_stack([2 ** -self.depths_.raw(rows), *(part(rows) for part in self.distances_)])[inverse]

    def _mix(self, each: np.ndarray) -> np.ndarray:
        standard = (each - self.centre_) / self.spread_
        # The highest counts extra, or a row that only one of them can see would be outvoted.
        return (2 * standard.mean(axis=1) + standard.max(axis=1)) / 3


@dataclass(frozen=True)
class WideDistance(Stored, kind="wide distance"):
    """The mean distance to the nearest rows. The very nearest is left out, as it may be the row itself."""

    sample: np.ndarray
    scale: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        count = min(max(round(NEIGHBOURHOOD * len(self.sample)), 3) + 1, len(self.sample))

        def mean_of_nearest(distances: np.ndarray, _: int) -> np.ndarray:
            nearest = np.partition(distances, count - 1, axis=1)[:, :count]
            return (nearest.sum(axis=1) - nearest.min(axis=1)) / count

        scaled = rows / self.scale, self.sample / self.scale
        return np.concatenate([*pairwise_distances_chunked(*scaled, reduce_func=mean_of_nearest, working_memory=16)])


@dataclass(frozen=True)
class RobustDistance(Stored, kind="robust distance"):
    """Mahalanobis distance from the core of the rows, found by concentration steps.

    scikit-learn's MinCovDet fails on a core with no variance in some direction, which binary columns often give.
    """

    centre: np.ndarray
    whitening: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, deviations: np.ndarray) -> "RobustDistance":
        floor = 0.05 * np.cov(rows.T, bias=True) + np.diag(1e-6 * deviations**2)
        core = rows
        for _ in range(10):
            found = cls(core.mean(axis=0), np.linalg.inv(np.linalg.cholesky(np.cov(core.T, bias=True) + floor)).T)
            core = rows[_lowest(found(rows))]
        return found

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return np.linalg.norm((rows - self.centre) @ self.whitening, axis=1)


def _relative_depths(tree: Any) -> np.ndarray:
    """The splits that would isolate a row at each node, over the usual number (Liu, Ting and Zhou, 2008)."""
    rows = tree.n_node_samples
    to_come = np.where(rows > 2, 2 * (np.log(rows.clip(2) - 1) + np.euler_gamma - (rows - 1) / rows), rows - 1)
    return (tree.compute_node_depths() - 1 + to_come) / to_come[0]


def _lowest(scores: np.ndarray) -> np.ndarray:
    return scores <= np.quantile(scores, CORE, method="higher")
