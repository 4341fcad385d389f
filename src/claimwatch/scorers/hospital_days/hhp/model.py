"""A fitted model of hospital days on HHP."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from claimwatch.learning.archive import Stored
from claimwatch.learning.calibration import Calibration, calibrate
from claimwatch.learning.predictor import DECIMALS, Predictor
from claimwatch.learning.reasons import Wording, literal

MOST_DAYS = 15
SMALLEST_LOG_DAYS = 0.01


@dataclass
class DaysModel(Stored, kind="days"):
    """Predicts log(1 + days), which minimises RMSLE. The chance of any day is a rising curve of the same figure."""

    predictor: Predictor
    admission: Calibration

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        return in_days(self.predictor.predict(features).round(DECIMALS))

    def explained(self, features: pd.DataFrame, member: pd.Series, wording: Wording = literal) -> pd.DataFrame:
        rows = self.predictor.explained(features, member, wording)
        log_days = rows["score"].to_numpy()
        return rows.assign(
            score=in_days(log_days), admission_probability=chance(self.admission, log_days).round(DECIMALS)
        )


def admission_curve(log_days: np.ndarray, outcome: np.ndarray) -> Calibration:
    return calibrate(_position(log_days), (outcome > 0).astype(int))


def chance(curve: Calibration, log_days: np.ndarray) -> np.ndarray:
    return curve(_position(log_days))


def in_days(log_days: np.ndarray) -> np.ndarray:
    return np.expm1(log_days).clip(0, MOST_DAYS).round(DECIMALS)


def _position(log_days: np.ndarray) -> np.ndarray:
    # Predictions are nearly proportional to the probability, so its log-odds are nearly linear in their log.
    return np.log(log_days.clip(min=0) + SMALLEST_LOG_DAYS)
