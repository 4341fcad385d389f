"""A fitted candidate, ready to score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from claimwatch.learning.archive import Stored
from claimwatch.learning.calibration import Calibration, Line, LogLine
from claimwatch.learning.encoder import Encoder
from claimwatch.learning.forms import Form
from claimwatch.learning.reasons import Wording, explained, literal
from claimwatch.learning.splits import member_group

DECIMALS = 6


@dataclass
class Predictor(Stored, kind="predictor"):
    encoder: Encoder
    form: Form
    calibration: Calibration | Line | LogLine
    threshold: float | None = None
    """None for a regressor."""
    usual_effects: np.ndarray | float = 0
    """Each column's mean effect in training."""

    def raw(self, features: pd.DataFrame) -> np.ndarray:
        return self.form.raw(self.encoder.transform(features)) if len(features) else np.empty(0)

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        return self.calibration(self.raw(features))

    def explained(self, features: pd.DataFrame, member: pd.Series, wording: Wording = literal) -> pd.DataFrame:
        """The score and reasons of each row."""
        raw, texts = explained(self.encoder, self.form, features, self.usual_effects, wording)
        score = self.calibration(raw).round(DECIMALS)
        return pd.DataFrame({"score": score, "reasons": pd.array(texts, dtype="str")}, features.index)

    def thresholds(self, member: pd.Series) -> np.ndarray:
        """For each row, the score from which it is flagged."""
        return np.full(len(member), self.threshold, float).round(DECIMALS)


@dataclass
class CrossFitted(Stored, kind="cross-fitted predictor"):
    """For rows that are both trained on and published: each member is scored by a model that never saw them."""

    folds: list[Predictor]

    def explained(self, features: pd.DataFrame, member: pd.Series, wording: Wording = literal) -> pd.DataFrame:
        fold = fold_of(member, len(self.folds))
        parts = [model.explained(features[fold == i], member[fold == i], wording) for i, model in enumerate(self.folds)]
        return pd.concat(parts).iloc[np.argsort(np.argsort(fold, kind="stable"))]

    def thresholds(self, member: pd.Series) -> np.ndarray:
        return np.array([model.threshold for model in self.folds])[fold_of(member, len(self.folds))].round(DECIMALS)


def fold_of(member: pd.Series, folds: int) -> np.ndarray:
    return member_group(member, folds, "fold")
