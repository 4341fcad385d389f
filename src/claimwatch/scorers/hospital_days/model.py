"""A fitted model of hospital days."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from claimwatch.learning.predictor import DECIMALS, Predictor
from claimwatch.scorers.members.labels import MOST_DAYS

SMALLEST_LOG_DAYS = 1e-3


@dataclass
class DaysModel:
    """Predicts log(1 + days), which minimises RMSLE. The chance of any day is a rising curve of the same figure."""

    log_days: Predictor
    slope: float
    intercept: float

    @classmethod
    def with_admission_curve(cls, log_days: Predictor, features: pd.DataFrame, outcome: np.ndarray) -> "DaysModel":
        curve = LogisticRegression().fit(_position(log_days.predict(features))[:, None], outcome > 0)
        return cls(log_days, float(curve.coef_[0, 0]), float(curve.intercept_[0]))

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        return _days(self.log_days.predict(features).round(DECIMALS))

    def explained(self, features: pd.DataFrame, member: pd.Series) -> pd.DataFrame:
        rows = self.log_days.explained(features, member)
        log_days = rows["score"].to_numpy()
        probability = expit(self.slope * _position(log_days) + self.intercept)
        return rows.assign(score=_days(log_days).round(DECIMALS), admission_probability=probability.round(DECIMALS))


def _days(log_days: np.ndarray) -> np.ndarray:
    return np.expm1(log_days).clip(0, MOST_DAYS)


def _position(log_days: np.ndarray) -> np.ndarray:
    # Predictions are nearly proportional to the probability, so its log odds are nearly linear in their log.
    return np.log(log_days.clip(min=SMALLEST_LOG_DAYS))
