"""Exact nearest neighbours of rows that repeat. Each distinct row is searched once and counts for all its copies."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from claimwatch.learning.archive import Stored
from claimwatch.outliers import cells

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
PROBES = 32
# A tree visits about the rows within twice a neighbourhood's radius. It pays while those are at most this many times k.
TREE_VISITS = 15


@dataclass(frozen=True)
class Neighbourhoods:
    """For each distinct row, the nearest distinct fitted rows, nearest first."""

    distance: np.ndarray
    index: np.ndarray
    weight: np.ndarray
    """How many of the k neighbours each one accounts for."""
    inverse: np.ndarray
    """For each given row, its place among the distinct ones."""

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.average(values, axis=1, weights=self.weight)

    @property
    def radius(self) -> np.ndarray:
        return self.distance.max(axis=1, where=self.weight > 0, initial=0)


class NeighbourSearch(BaseEstimator, Stored, kind="neighbour search"):
    """One search that several detectors can share through `fit_search`.

    A fitted row is not its own neighbour, but its copies are. With too few rows, all the others are neighbours.
    """

    metric: str
    n_features_in_: int
    n_neighbors_: int
    rows_: np.ndarray
    counts_: np.ndarray
    uses_tree_: bool
    if TYPE_CHECKING:  # large, and of no use for new rows, so it is not stored
        fitted_: Neighbourhoods

    def __init__(self, n_neighbors: int = 20, metric: str = "euclidean") -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 1:
            raise ValueError(f"n_neighbors must be a whole number of 1 or more, not {self.n_neighbors!r}.")
        if self.metric not in POWERS:
            raise ValueError(f"metric must be one of {', '.join(POWERS)}, not {self.metric!r}.")
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.n_neighbors_ = min(self.n_neighbors, len(rows) - 1)
        self.rows_, inverse = distinct(rows)
        self.counts_ = np.bincount(inverse)
        self.uses_tree_ = self.metric != "euclidean" or self._suits_a_tree()
        distance, index = self._nearest(self.rows_, self.n_neighbors_ + 1)
        itself = index == np.arange(len(index))[:, None]
        self.fitted_ = self._weighted(distance, index, self.counts_[index] - itself, inverse)
        return self

    def around(self, X: ArrayLike) -> Neighbourhoods:
        """The neighbourhoods of new rows."""
        check_is_fitted(self)
        rows, inverse = distinct(validate_data(self, X, dtype=np.float64, reset=False))
        distance, index = self._nearest(rows, self.n_neighbors_)
        return self._weighted(distance, index, self.counts_[index], inverse)

    def _weighted(
        self, distance: np.ndarray, index: np.ndarray, copies: np.ndarray, inverse: np.ndarray
    ) -> Neighbourhoods:
        still_wanted = self.n_neighbors_ - (copies.cumsum(axis=1) - copies)
        return Neighbourhoods(distance, index, still_wanted.clip(0, copies).astype(np.int32), inverse)

    def _suits_a_tree(self) -> bool:
        """Decided from the rows and not by a clock, so that ties always fall the same way."""
        distances = np.sort(cdist(self.rows_[:PROBES], self.rows_), axis=1)
        radius = distances[:, min(self.n_neighbors_, len(self.rows_) - 1), None]
        return bool((distances <= 2 * radius).sum(axis=1).mean() <= TREE_VISITS * self.n_neighbors_)

    def _nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        count = min(count, len(self.rows_))
        if self.uses_tree_ or max(np.abs(self.rows_).max(), np.abs(queries).max()) > cells.LARGEST:
            return _by_tree(self.rows_, queries, count, POWERS[self.metric])
        return cells.nearest(self.rows_, queries, count)


def distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows in order of their hashes, so in any input order alike; and each row's place among them."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(rows + 0.0, copy=False), index=False)  # -0.0 + 0.0 is 0.0
    _, first, inverse = np.unique(hashes.to_numpy(), return_index=True, return_inverse=True)
    return rows[first], inverse


def _by_tree(rows: np.ndarray, queries: np.ndarray, count: int, power: float) -> tuple[np.ndarray, np.ndarray]:
    # With both sides stored leaf by leaf, one query finds in the cache what the last one read.
    tree_of = partial(KDTree, leafsize=64, balanced_tree=False)
    layout = tree_of(rows).indices
    order = layout if queries is rows else tree_of(queries).indices
    distance, index = tree_of(rows[layout]).query(queries[order], range(1, count + 1), p=power, workers=-1)
    back = np.argsort(order)
    return distance[back], layout[index[back]]
