"""The candidates for a heart attack: the shared classifiers and the reference method, on thinned rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from claimwatch.learning.candidates import CLASSIFIERS, Candidate, encoded, simple_classifier
from claimwatch.learning.estimators import Weights
from claimwatch.learning.fitting import Selective
from claimwatch.scorers.heart_attack.clusters import BucketEncoder, ClusteredForests, Clustering, forest
from claimwatch.scorers.members.features import (
    AGE_AND_SEX,
    EARLIER_INFARCTION,
    QUARTERLY_COST,
    QUARTERLY_DIAGNOSES,
    YEARLY_CHRONIC,
)

OTHERS_AN_EVENT = 30
MOST_OTHERS = 20_000
REFERENCE_FEATURES = [
    "age",
    "sex",
    *QUARTERLY_DIAGNOSES,
    *QUARTERLY_COST,
    *YEARLY_CHRONIC,
    "chronic condition",
    EARLIER_INFARCTION,
]


class Thinned(Selective):
    """Trains on every event and a draw of the rest, of which there are hundreds an event.

    That is many times quicker and ranks as well. Calibration, which sees all rows, restores the true rate.
    """

    def __init__(self, steps: list[Any], seed: int) -> None:
        super().__init__(steps)
        self.seed = seed

    def kept(self, features: pd.DataFrame, rows: np.ndarray, outcome: np.ndarray, weight: Weights) -> np.ndarray:
        draw = np.random.default_rng(self.seed).random(len(outcome))
        # To keep a row with the chance of its weight is to weigh it.
        return (outcome > 0) | (draw < kept_share(outcome) * (1 if weight is None else weight))


def kept_share(outcome: np.ndarray) -> float:
    """The share of the rows with no event that training keeps."""
    return min(1.0, min(OTHERS_AN_EVENT * int(outcome.sum()), MOST_OTHERS) / int(np.sum(outcome == 0)))


def _thinned(candidate: Candidate) -> Candidate:
    return lambda seed: Thinned(candidate(seed).steps, seed)


def _reference(clustering: Clustering | None) -> Candidate:
    return lambda seed: make_pipeline(BucketEncoder(REFERENCE_FEATURES), ClusteredForests(clustering, seed))


# Smooth in age: in a table of so rare an event, one chance case in a small cell would top the list.
BASELINE = {AGE_AND_SEX: simple_classifier("age", "sex")}
CANDIDATES = {
    name: _thinned(candidate)
    for name, candidate in {
        **CLASSIFIERS,
        "forest": encoded(forest),
        "bucket_forests": _reference(None),
        "kmeans_forests": _reference("kmeans"),
        "spectral_forests": _reference("spectral"),
    }.items()
}
