"""The reference method: members are put in buckets by cost, clustered within each, and given a forest a cluster."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits

from claimwatch.learning.encoder import Encoder
from claimwatch.learning.estimators import Estimator
from claimwatch.learning.forms import SURE, Form, form_of
from claimwatch.scorers.members.features import QUARTERLY_COST

BUCKETS = ("under $2,000", "$2,000 to $10,000", "over $10,000")
CLUSTERS = 10
SPECTRAL_SAMPLE = 1_500
FEWEST_EVENTS = 10
"""A cluster with fewer events, or fewer others, uses its bucket's forest; and such a bucket, a forest of all."""

Clustering = Literal["kmeans", "spectral"]


def forest(seed: int) -> RandomForestClassifier:
    """Shallow: with so few events, deeper trees rank no better and take several times as long to explain."""
    return RandomForestClassifier(60, max_depth=7, min_samples_leaf=15, max_samples=0.5, n_jobs=-1, random_state=seed)


def bucket_of(features: pd.DataFrame) -> np.ndarray:
    """Each row's place in BUCKETS, by its cost over nine months."""
    cost = features[QUARTERLY_COST].to_numpy(float).sum(axis=1).round(2)
    return (cost >= 2_000).astype(int) + (cost > 10_000)


class BucketEncoder(Encoder, kind="bucket encoder"):
    """Adds the bucket, counted from 1, as the last column."""

    def transform(self, features: pd.DataFrame) -> sparse.csr_matrix:
        bucket = sparse.csr_matrix(bucket_of(features)[:, None] + 1)
        return sparse.hstack([super().transform(features), bucket], format="csr", dtype=np.float32)

    def sources(self) -> list[tuple[str, str | None]]:
        return [*super().sources(), ("group", "members of like cost and history")]


@dataclass(frozen=True)
class RoutedForests(Form, kind="forests by cluster"):
    centroids: list[np.ndarray]
    """For each bucket."""
    routes: np.ndarray
    """For each bucket and cluster, the place of its forest."""
    forests: list[Form]
    excess_rates: list[float]
    """How far each forest's event rate lies above the overall one. That is credited to the group."""

    def clusters(self, matrix: sparse.csr_matrix) -> np.ndarray:
        """Each row's nearest centroid within its bucket."""
        bucket, cluster = _buckets(matrix), np.zeros(matrix.shape[0], int)
        for number, centroids in enumerate(self.centroids):
            if len(centroids) and (rows := bucket == number).any():
                cluster[rows] = pairwise_distances_argmin(matrix[rows].astype(float), centroids)
        return cluster

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        raw = np.empty(matrix.shape[0])
        for place, rows in self._served(matrix):
            raw[rows] = self.forests[place].raw(matrix[rows])
        return raw

    def effects(self, matrix: sparse.csr_matrix) -> np.ndarray:
        effects = np.zeros(matrix.shape)
        for place, rows in self._served(matrix):
            effects[rows] = self.forests[place].effects(matrix[rows])
            effects[rows, -1] += self.excess_rates[place]
        return effects

    def _served(self, matrix: sparse.csr_matrix) -> list[tuple[int, np.ndarray]]:
        route = self.routes[_buckets(matrix), self.clusters(matrix)]
        return [(place, route == place) for place in np.unique(route)]


@dataclass(eq=False)
class ClusteredForests(ClassifierMixin, Estimator):
    """Follows a BucketEncoder. With no clustering there is one forest a bucket."""

    clustering: Clustering | None = None
    seed: int = 0

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray) -> Self:
        bucket = _buckets(matrix)
        with threadpool_limits(1):  # k-means adds up its threads' sums in the order that they finish
            centroids = [self._centroids(matrix[bucket == number]) for number in range(len(BUCKETS))]
        self.form_ = form = RoutedForests(centroids, np.zeros((len(BUCKETS), CLUSTERS), int), [], [])
        cluster = form.clusters(matrix)
        places: dict[bytes, int] = {}
        for number, own in np.ndindex(form.routes.shape):
            nested = ((bucket == number) & (cluster == own), bucket == number)
            rows = next((rows for rows in nested if _is_thick(outcome[rows])), np.ones(len(outcome), bool))
            if rows.tobytes() not in places:
                places[rows.tobytes()] = len(form.forests)
                form.forests.append(form_of(forest(self.seed).fit(matrix[rows], outcome[rows])))
                form.excess_rates.append(float(outcome[rows].mean() - outcome.mean()))
            form.routes[number, own] = places[rows.tobytes()]
        return self

    def _centroids(self, matrix: sparse.csr_matrix) -> np.ndarray:
        if self.clustering is None or matrix.shape[0] < CLUSTERS * FEWEST_EVENTS:
            return np.empty((0, matrix.shape[1]))
        if self.clustering == "kmeans":
            return KMeans(CLUSTERS, n_init=3, random_state=self.seed).fit(matrix.astype(float)).cluster_centers_
        # The affinities of all pairs would not fit in memory.
        sample = matrix[np.random.default_rng(self.seed).permutation(matrix.shape[0])[:SPECTRAL_SAMPLE]].toarray()
        affinity = rbf_kernel(sample.astype(float), gamma=1 / (2 * sample.var(axis=0).sum() or 1))
        method = SpectralClustering(
            CLUSTERS, affinity="precomputed", assign_labels="cluster_qr", random_state=self.seed
        )
        return pd.DataFrame(sample, dtype=float).groupby(method.fit_predict(affinity + SURE)).mean().to_numpy()


def _buckets(matrix: sparse.csr_matrix) -> np.ndarray:
    return matrix[:, -1].toarray().ravel().astype(int) - 1


def _is_thick(outcome: np.ndarray) -> bool:
    return bool(min(outcome.sum(), len(outcome) - outcome.sum()) >= FEWEST_EVENTS)
