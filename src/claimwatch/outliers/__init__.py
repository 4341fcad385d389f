"""Outlier detectors for any numeric table, in scikit-learn's style. They know nothing of health or SQL.

Each has `fit(X)`, `scores_` for the fitted rows and `anomaly_score(X)` for new ones. Higher is stranger.
"""

from claimwatch.outliers.ensemble import OutlierEnsemble
from claimwatch.outliers.mahalanobis import PCAMahalanobis
from claimwatch.outliers.neighbours import KNNDensity, KNNDistance, LocalOutlierFactor
from claimwatch.outliers.search import NeighbourSearch

__all__ = ["KNNDensity", "KNNDistance", "LocalOutlierFactor", "NeighbourSearch", "OutlierEnsemble", "PCAMahalanobis"]
