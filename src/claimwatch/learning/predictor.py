"""A fitted candidate, ready to score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.base import is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from claimwatch.learning.reasons import reasons
from claimwatch.learning.splits import member_draw

DECIMALS = 6


@dataclass
class Predictor:
    pipeline: Pipeline
    slope: float = 1.0
    intercept: float = 0.0

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        if not is_classifier(self.pipeline):
            return self.pipeline.predict(features).astype(float)
        return expit(self.slope * self._log_odds(features) + self.intercept)

    def calibrated(self, features: pd.DataFrame, outcome: np.ndarray) -> "Predictor":
        """The same model with its probabilities fitted to rows that it has not seen."""
        if not is_classifier(self.pipeline):
            return self
        sigmoid = LogisticRegression().fit(self._log_odds(features)[:, None], outcome)
        return Predictor(self.pipeline, float(sigmoid.coef_[0, 0]), float(sigmoid.intercept_[0]))

    def explained(self, features: pd.DataFrame, member: pd.Series) -> pd.DataFrame:
        """The score and reasons of each row."""
        if features.empty:
            return pd.DataFrame({"score": pd.Series(dtype=float), "reasons": pd.Series(dtype="str")})
        scores = {
            "score": self.predict(features).round(DECIMALS),
            "reasons": reasons(self.pipeline, features),
        }
        return pd.DataFrame(scores, index=features.index)

    def _log_odds(self, features: pd.DataFrame) -> np.ndarray:
        return logit(self.pipeline.predict_proba(features)[:, 1].astype(float).clip(1e-6, 1 - 1e-6))


@dataclass
class CrossFitted:
    """For rows that are both trained on and published: each member is scored by a model that never saw them."""

    folds: list[Predictor]

    def explained(self, features: pd.DataFrame, member: pd.Series) -> pd.DataFrame:
        fold = fold_of(member, len(self.folds))
        parts = [model.explained(features[fold == i], member[fold == i]) for i, model in enumerate(self.folds)]
        return pd.concat(parts).loc[features.index]


def fold_of(member: pd.Series, folds: int) -> np.ndarray:
    return (member_draw(member, "fold") * folds).astype(int)
