"""The reference method: members are put in buckets by cost, clustered within each, and given a forest a cluster."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import rbf_kernel

from claimwatch.learning.encoder import Encoder
from claimwatch.learning.estimators import SURE, LogOddsClassifier
from claimwatch.learning.reasons import contributions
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


class BucketEncoder(Encoder):
    """Adds the bucket, counted from 1, as the last column."""

    def transform(self, features: pd.DataFrame) -> sparse.csr_matrix:
        bucket = sparse.csr_matrix(bucket_of(features)[:, None] + 1)
        return sparse.hstack([super().transform(features), bucket], format="csr", dtype=np.float32)

    def sources(self) -> list[tuple[str, str | None]]:
        return [*super().sources(), ("group", "members of like cost and history")]


class ClusteredForests(LogOddsClassifier, BaseEstimator):
    """Follows a BucketEncoder. With no clustering there is one forest a bucket."""

    def __init__(self, clustering: Clustering | None = None, seed: int = 0) -> None:
        self.clustering = clustering
        self.seed = seed

    def fit(self, matrix: sparse.csr_matrix, outcome: np.ndarray) -> Self:
        bucket = _buckets(matrix)
        self.centroids_ = [self._centroids(matrix[bucket == number]) for number in range(len(BUCKETS))]
        cluster, self.rate_ = self.clusters(matrix), float(outcome.mean())
        self.forests_: list[RandomForestClassifier] = []
        self.routes_ = np.zeros((len(BUCKETS), CLUSTERS), int)
        places: dict[bytes, int] = {}
        for number, own in np.ndindex(self.routes_.shape):
            nested = ((bucket == number) & (cluster == own), bucket == number)
            rows = next((rows for rows in nested if _is_thick(outcome[rows])), np.ones(len(outcome), bool))
            if rows.tobytes() not in places:
                places[rows.tobytes()] = len(self.forests_)
                self.forests_.append(forest(self.seed).fit(matrix[rows], outcome[rows]))
            self.routes_[number, own] = places[rows.tobytes()]
        return self

    def clusters(self, matrix: sparse.csr_matrix) -> np.ndarray:
        """Each row's nearest centroid within its bucket."""
        bucket, cluster = _buckets(matrix), np.zeros(matrix.shape[0], int)
        for number, centroids in enumerate(self.centroids_):
            if len(centroids) and (rows := bucket == number).any():
                cluster[rows] = pairwise_distances_argmin(matrix[rows].astype(float), centroids)
        return cluster

    def served(self, matrix: sparse.csr_matrix) -> list[tuple[RandomForestClassifier, np.ndarray]]:
        """The forests that have rows here, each with a mask of them."""
        route = self.routes_[_buckets(matrix), self.clusters(matrix)]
        return [(self.forests_[place], route == place) for place in np.unique(route)]

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        probability = np.empty(matrix.shape[0])
        for own, rows in self.served(matrix):
            probability[rows] = own.predict_proba(matrix[rows])[:, -1]
        return logit(probability.clip(SURE, 1 - SURE))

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


@contributions.register
def _clustered(estimator: ClusteredForests, matrix: Any) -> np.ndarray:
    """Those of the row's own forest. How its rate differs from the overall one is credited to the group."""
    effects = np.zeros(matrix.shape)
    for own, rows in estimator.served(matrix):
        effects[rows] = contributions(own, matrix[rows])
        effects[rows, -1] += np.mean([tree.tree_.value[0, 0, -1] for tree in own.estimators_]) - estimator.rate_
    return effects


def _buckets(matrix: sparse.csr_matrix) -> np.ndarray:
    return matrix[:, -1].toarray().ravel().astype(int) - 1


def _is_thick(outcome: np.ndarray) -> bool:
    return bool(min(outcome.sum(), len(outcome) - outcome.sum()) >= FEWEST_EVENTS)
