"""Training rows, in the one shape that all training takes."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

BY_ROW = ("features", "outcome", "member", "predicted_on", "closes_on", "observed")


@dataclass(frozen=True)
class Examples:
    """Rows in a stable order. Feature columns are named in the clinical words that reasons will use."""

    features: pd.DataFrame
    """Numbers and flags; categories; bags of tokens (dtype str, separated by |); and counted words (dtype WORDS)."""
    outcome: np.ndarray | None = None
    """None for a scorer with no labels."""
    member: pd.Series | None = None
    predicted_on: pd.Series | None = None
    closes_on: pd.Series | None = None
    """The end of each row's outcome window. None, with predicted_on, where there is no calendar."""
    attrition: dict[str, int] = field(default_factory=dict)
    """How many rows were left after each step from the source's rows to these."""
    event_above: float = 0
    """A greater outcome is an event. Splits hold enough of them, and AUROC is about them."""
    observed: np.ndarray | None = None
    """The share of each row's window that was observed, whose outcome it has. Below 1 the row is censored.

    Censored rows help to fit. Only the others choose, calibrate and report, so members who leave move no rate.
    """

    @property
    def is_event(self) -> np.ndarray:
        return np.asarray(self.outcome) > self.event_above

    @property
    def is_whole(self) -> np.ndarray:
        """Whether each row's window was observed to its end."""
        return np.ones(len(self.features), bool) if self.observed is None else self.observed == 1

    def take(self, rows: np.ndarray) -> "Examples":
        """Those of a mask."""
        parts = {name: getattr(self, name) for name in BY_ROW}
        return replace(self, **{name: part[rows] for name, part in parts.items() if part is not None})

    def digest(self) -> str:
        """Names the rows, so that unchanged ones reuse their model."""
        whole = hashlib.sha256(repr(list(self.features)).encode())
        for part in (getattr(self, name) for name in BY_ROW):
            if part is not None and len(part):
                whole.update(pd.util.hash_pandas_object(pd.DataFrame(part), index=False).to_numpy().tobytes())
        return whole.hexdigest()
