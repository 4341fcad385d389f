"""Training rows, in the one shape that all training takes."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd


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

    def take(self, rows: np.ndarray) -> "Examples":
        """Those of a mask."""
        parts = {name: getattr(self, name) for name in ("features", "outcome", "member", "predicted_on", "closes_on")}
        return replace(self, **{name: part[rows] for name, part in parts.items() if part is not None})

    def digest(self) -> str:
        """Names the rows, so that unchanged ones reuse their model."""
        whole = hashlib.sha256(repr(list(self.features)).encode())
        for part in (self.features, self.outcome, self.member, self.predicted_on, self.closes_on):
            if part is not None and len(part):
                whole.update(pd.util.hash_pandas_object(pd.DataFrame(part), index=False).to_numpy().tobytes())
        return whole.hexdigest()
