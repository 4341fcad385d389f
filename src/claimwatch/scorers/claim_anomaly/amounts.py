"""What a payment, a stay or a count of units should be, given the rest of its claim."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from claimwatch.learning.archive import Stored
from claimwatch.scorers.claim_anomaly.boosting import CrossFitted
from claimwatch.scorers.claim_anomaly.rarity import Rarity
from claimwatch.scorers.claim_anomaly.tokens import FOLDS, Batch

# A code's effect is shrunk as if this many more claims had shown none. Fee schedules want little of that and
# noisy amounts much, so the log of the amount is regressed both ways; the third regression is of the amount
# itself, since the services on a claim add up.
SHRINKAGE = (2.0, 40.0, 10.0)
# Amounts are compared as logs after adding this multiple of their median, so that $3 for $1 is no finding.
# Errors in a stay add days more than they multiply them.
OFFSETS = {"paid_amount": 0.5, "days": 2.0, "units": 0.5}
LEAST_SPREAD = 0.05
FEWEST_A_HALF = 50
MOST_STEPS, TOLERANCE = 40, 1e-4


@dataclass(frozen=True)
class Effects(Stored, kind="code effects"):
    """Ridge regressions on the tokens for each fold, fitted without that fold."""

    means: np.ndarray
    weights: np.ndarray
    seen: np.ndarray
    """How often each token occurs outside each fold."""

    @classmethod
    def fit(cls, design: sparse.csr_array, targets: np.ndarray, fold: np.ndarray) -> "Effects":
        outside = (fold[:, None] != np.arange(FOLDS)).astype(np.float32)
        used, targets = np.repeat(outside, len(SHRINKAGE), axis=1), np.tile(targets, FOLDS)
        means = np.average(targets, axis=0, weights=used)
        weights = _ridge(design.astype(float), targets - means, used, np.tile(SHRINKAGE, FOLDS))
        return cls(means.reshape(FOLDS, -1).astype(np.float32), weights.astype(np.float32), design.T @ outside)

    def features(self, batch: Batch) -> list[np.ndarray]:
        """The regressions' answers; how many codes each claim has; and how well its rarest ones are known."""
        size = len(batch.claims)
        *columns, plain = (batch.times(self.weights) + self.means[batch.fold]).T
        columns.append(np.log1p(plain.clip(0)))
        for name, codes in batch.fields.items():
            if name in ("other_diagnoses", "procedures", "services"):
                columns.append(np.bincount(codes.claim, minlength=size))
            if name in ("principal_diagnosis", "drg", "procedures", "services"):
                rarest = np.full(size, np.finfo(np.float32).max)
                np.minimum.at(rarest, codes.claim, self.seen[codes.tokens[-1][codes.code], batch.fold[codes.claim]])
                columns.append(rarest)
        return columns


@dataclass(frozen=True)
class Amount(Stored, kind="amount check"):
    """Regressions on the codes, then trees that correct them and trees that say how far off they tend to be."""

    column: str
    given: tuple[str, ...]
    offset: float
    lowest: float
    """No expected level is below nearly all that were seen."""
    effects: Effects
    lead: int
    """The regression that the trees start from."""
    correction: CrossFitted
    spread: CrossFitted
    rarity: Rarity

    @staticmethod
    def can_learn(batch: Batch, column: str) -> bool:
        halves = batch.fold[batch.claims[column] > 0] % 2
        return bool(np.bincount(halves, minlength=2).min() >= FEWEST_A_HALF)

    @classmethod
    def fit(cls, batch: Batch, column: str, given: tuple[str, ...]) -> "Amount":
        value = batch.claims[column].to_numpy(float)
        # A same-day stay is a stay, but a denied or reversed claim says nothing about prices.
        rows = value >= 0 if column == "days" else value > 0
        value, fold = value[rows], batch.fold[rows]
        offset = OFFSETS[column] * float(np.median(value[value > 0]))
        level, plain = np.log1p(value / offset), np.minimum(value, np.quantile(value, 0.999)) / offset
        effects = Effects.fit(batch.design[rows], np.c_[level, level, plain], fold)
        features = _features(batch, given, effects)[rows]
        lead = int(np.abs(features[:, : len(SHRINKAGE)] - level[:, None]).mean(axis=0).argmin())
        error = level - features[:, lead]
        huber = {"objective": "reg:pseudohubererror", "huber_slope": 0.5, "max_delta_step": 1}
        correction = CrossFitted.fit(features, error, np.ones(len(error)), fold, **huber)
        error -= correction.predict(features, fold)
        # Only excess matters, so the spread is that of the errors above.
        size = np.minimum(np.abs(error), np.quantile(np.abs(error), 0.995)) + LEAST_SPREAD
        spread = CrossFitted.fit(features, size, np.where(error > 0, 1, 0.01), fold, objective="reg:gamma")
        rarity = Rarity.of(error / spread.predict(features, fold))
        return cls(column, given, offset, float(np.quantile(level, 0.01)), effects, lead, correction, spread, rarity)

    def assess(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """The expected amount, and one in how many claims exceeds its own by as much."""
        features = _features(batch, self.given, self.effects)
        level = np.maximum(features[:, self.lead] + self.correction.predict(features, batch.fold), self.lowest)
        error = np.log1p(batch.claims[self.column].to_numpy(float).clip(0) / self.offset) - level
        expected = np.expm1(level) * self.offset
        rarity = self.rarity(error / self.spread.predict(features, batch.fold))
        # Where amounts hardly vary a trifle is rare, so an excess counts in full only from twice the expected.
        odds = (
            10 ** rarity.clip(max=100) * (error / np.log1p(expected / (expected + self.offset) + 0.05)).clip(0, 1) ** 2
        )
        return expected, odds


def _ridge(design: sparse.csr_array, targets: np.ndarray, used: np.ndarray, shrinkage: np.ndarray) -> np.ndarray:
    """A regression for each column, on its own rows, by conjugate gradients; together they cost little more than one.

    The method magnifies rounding, and SciPy's takes its dot products from BLAS, whose rounding varies with the CPU.
    """

    def dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", left, right) + np.finfo(float).tiny  # a solved column must not divide by zero

    diagonal = design.power(2).T @ used + shrinkage
    residual = design.T @ (targets * used)
    weights, direction = np.zeros_like(residual), residual / diagonal
    left = first = dot(residual, direction)
    for _ in range(MOST_STEPS):
        change = design.T @ (design @ direction * used) + shrinkage * direction
        step = left / dot(direction, change)
        weights += step * direction
        residual -= step * change
        before, left = left, dot(residual, scaled := residual / diagonal)
        if (left <= first * TOLERANCE**2).all():
            break
        direction = scaled + left / before * direction
    return weights


def _features(batch: Batch, given: tuple[str, ...], effects: Effects) -> np.ndarray:
    # A claim that was not paid is no cheap claim.
    claims = batch.claims.assign(paid_amount=lambda rows: rows["paid_amount"].where(rows["paid_amount"] > 0))
    columns = [*effects.features(batch), *(claims[name].to_numpy(float) for name in given)]
    return np.column_stack(columns).astype(np.float32)
