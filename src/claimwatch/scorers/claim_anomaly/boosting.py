"""Small boosted trees, fitted on each half of the members and used on the other half."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost

from claimwatch.learning.archive import Stored

SHAPE = {"max_depth": 3, "eta": 0.15, "min_child_weight": 30, "max_bin": 128}
ROUNDS = 40


@dataclass(frozen=True)
class CrossFitted(Stored, kind="cross-fitted trees"):
    boosters: list[xgboost.Booster]

    @classmethod
    def fit(
        cls, features: np.ndarray, target: np.ndarray, weight: np.ndarray, fold: np.ndarray, **params: Any
    ) -> "CrossFitted":
        params = SHAPE | {"base_score": np.average(target, weights=weight)} | params
        others = (fold % 2 != half for half in (0, 1))
        matrices = (xgboost.DMatrix(features[rows], target[rows], weight=weight[rows]) for rows in others)
        return cls([xgboost.train(params, matrix, ROUNDS) for matrix in matrices])

    def predict(self, features: np.ndarray, fold: np.ndarray) -> np.ndarray:
        predicted = np.zeros(len(features))
        for half, booster in enumerate(self.boosters):
            if (rows := fold % 2 == half).any():
                predicted[rows] = booster.inplace_predict(features[rows])
        return predicted
