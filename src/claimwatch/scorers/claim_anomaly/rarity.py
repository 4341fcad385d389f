"""Puts any detector's raw figure on one scale: how few training claims reach it."""

from dataclasses import dataclass

import numpy as np

from claimwatch.learning.archive import Stored

KNOTS = 400
# The last few training values are too noisy to say how fast the tail falls.
FEWEST_BEYOND = 10


@dataclass(frozen=True)
class Rarity(Stored, kind="rarity"):
    """Minus the log10 of the share of training values as high: 2 is one in 100. It keeps rising past them all."""

    knots: np.ndarray
    rarities: np.ndarray
    slope: float

    @classmethod
    def of(cls, values: np.ndarray, steepest: float = np.inf) -> "Rarity":
        ordered = np.sort(values[np.isfinite(values)])
        if not len(ordered):
            return cls(np.zeros(1), np.zeros(1), 1.0)
        count = len(ordered)
        last = min(FEWEST_BEYOND, max(count // 100, 1))
        beyond = np.geomspace(count, last, KNOTS).round().astype(int)
        knots = np.unique(ordered[count - beyond])
        rarities = np.log10(count / (count - np.searchsorted(ordered, knots)))
        # The tail goes on falling as it did over its last factor of ten.
        rise = min(1.0, rarities[-1])
        run = knots[-1] - np.interp(rarities[-1] - rise, rarities, knots)
        return cls(knots, rarities, float(min(rise / run, steepest)) if run > 0 else 1.0)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        beyond = self.slope * np.maximum(values - self.knots[-1], 0)
        # Rounded, because matrix products differ in their last digits with the size of the batch.
        return (np.interp(values, self.knots, self.rarities) + beyond).round(8)

    def percentile(self, values: np.ndarray) -> np.ndarray:
        return (100 - 10 ** (2 - self(values))).round(3)
