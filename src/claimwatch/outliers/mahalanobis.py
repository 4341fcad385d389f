"""Mahalanobis distance in the leading principal components."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from claimwatch.learning.archive import Stored


class PCAMahalanobis(BaseEstimator, Stored, kind="pca mahalanobis"):
    """Standardises, keeps the components that explain `variance`, and measures the distance from the centre.

    `threshold_` is the `percentile` of the fitted rows' distances. `explained_variance_ratio_` covers every
    component, kept or not.
    """

    n_features_in_: int
    mean_: np.ndarray
    scale_: np.ndarray
    components_: np.ndarray
    explained_variance_: np.ndarray

    def __init__(self, variance: float = 0.95, percentile: float = 99) -> None:
        self.variance = variance
        self.percentile = percentile

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        if not 0 < self.variance <= 1:
            raise ValueError(f"variance must be above 0 and at most 1, not {self.variance}.")
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        scaler = StandardScaler().fit(rows)
        with np.errstate(invalid="ignore"):  # rows that are all alike have no variance to share out
            pca = PCA(svd_solver="covariance_eigh").fit(scaler.transform(rows))
        self.explained_variance_ratio_ = np.nan_to_num(pca.explained_variance_ratio_)
        enough = np.searchsorted(self.explained_variance_ratio_.cumsum(), self.variance) + 1
        # A direction with no variance but rounding error has no distance along it.
        self.n_components_ = int(min(enough, (self.explained_variance_ratio_ > 1e-12).sum()))
        self.explained_variance_ = pca.explained_variance_[: self.n_components_]
        self.components_ = pca.components_[: self.n_components_]
        self.mean_, self.scale_ = scaler.mean_, scaler.scale_
        self.scores_ = self.anomaly_score(X)
        self.threshold_ = float(np.percentile(self.scores_, self.percentile))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rows' kept components."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return (rows - self.mean_) @ (self.components_ / self.scale_).T

    def anomaly_score(self, X: ArrayLike) -> np.ndarray:
        return self.distance(self.transform(X))

    def distance(self, components: np.ndarray) -> np.ndarray:
        """The score of rows that are already transformed."""
        return np.sqrt((components**2 / self.explained_variance_).sum(axis=1))
