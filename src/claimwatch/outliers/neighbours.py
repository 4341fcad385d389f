"""Detectors that judge a row by its k nearest neighbours."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from claimwatch.learning.archive import Stored
from claimwatch.outliers.search import Neighbourhoods, NeighbourSearch


class NeighbourDetector(BaseEstimator, Stored, ABC):
    """Columns are taken as they are: scale them first if their units differ."""

    search_: NeighbourSearch
    scores_: np.ndarray

    def __init__(self, n_neighbors: int = 20, metric: str = "euclidean") -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        return self.fit_search(NeighbourSearch(self.n_neighbors, self.metric).fit(X))

    def fit_search(self, search: NeighbourSearch) -> Self:
        """Fit on a search that is already done."""
        if search.get_params() != self.get_params():
            raise ValueError(f"The search has {search.get_params()}, but the detector has {self.get_params()}.")
        self.search_, self.n_features_in_ = search, search.n_features_in_
        self._learn(search.fitted_)
        self.scores_ = self.score_neighbourhoods(search.fitted_)
        return self

    def anomaly_score(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.score_neighbourhoods(self.search_.around(X))

    def score_neighbourhoods(self, near: Neighbourhoods) -> np.ndarray:
        """The scores of the rows that were given to the search."""
        return self._score(near)[near.inverse]

    def _learn(self, fitted: Neighbourhoods) -> None:
        pass

    @abstractmethod
    def _score(self, near: Neighbourhoods) -> np.ndarray: ...


class KNNDistance(NeighbourDetector, kind="knn distance"):
    """The distance to the k-th neighbour."""

    def _score(self, near: Neighbourhoods) -> np.ndarray:
        return near.radius


class KNNDensity(NeighbourDetector, kind="knn density"):
    """`density_` is the inverse of the mean distance to k neighbours. The score is that mean, so sparse is high."""

    def _learn(self, fitted: Neighbourhoods) -> None:
        least = _gap(fitted) / self.search_.n_neighbors_
        self.density_ = 1 / np.maximum(self._score(fitted), least)[fitted.inverse]

    def _score(self, near: Neighbourhoods) -> np.ndarray:
        return near.mean(near.distance)


class LocalOutlierFactor(NeighbourDetector, kind="local outlier factor"):
    """The neighbours' density over the row's own (Breunig and others, 2000). About 1 is ordinary."""

    radius_: np.ndarray
    reach_: np.ndarray

    def _learn(self, fitted: Neighbourhoods) -> None:
        self.radius_ = np.maximum(fitted.radius, _gap(fitted))
        self.reach_ = self._reach(fitted)

    def _score(self, near: Neighbourhoods) -> np.ndarray:
        return self._reach(near) * near.mean(1 / self.reach_[near.index])

    def _reach(self, near: Neighbourhoods) -> np.ndarray:
        return near.mean(np.maximum(near.distance, self.radius_[near.index]))


def _gap(fitted: Neighbourhoods) -> np.ndarray:
    """The distance to the nearest different row.

    More than k copies of a row would have a radius of 0 and an infinite density. Reaching as far as the nearest
    different row gives them the density of k copies, and changes no other row's.
    """
    gap = fitted.distance.min(axis=1, where=fitted.distance > 0, initial=np.inf)
    return np.where(np.isfinite(gap), gap, 1.0)
