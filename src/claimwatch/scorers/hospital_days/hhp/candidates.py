"""Fits the shared candidates to HHP: with its providers' admission rates, and without top-coded members."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from claimwatch.learning.candidates import Candidate
from claimwatch.learning.encoder import Encoder
from claimwatch.learning.estimators import Weights
from claimwatch.learning.fitting import Selective
from claimwatch.scorers.hospital_days.candidates import CANDIDATES
from claimwatch.scorers.hospital_days.hhp.features import CARER_IDS, CARERS

FREQUENT_PAIRS = 100
MOST_CARERS = 100_000
FOLDS = 5
PRIOR_PATIENTS = 50
"""A rate is drawn towards the mean as if by this many ordinary patients."""
# For each kind of top code, the feature that shows it and the value from which it does.
TOP_CODES = {
    "pay delay": ("claims with a top-coded pay delay", 1),
    "claim count": ("claims", 43),
    "drug count": ("months with top-coded drugs", 1),
    "lab count": ("months with top-coded lab tests", 1),
    "suppressed stay": ("suppressed stays", 1),
    "truncated claims": ("claims were truncated", 1),
}


def named(names: Sequence[str]) -> dict[str, Candidate]:
    """Pay delay drifts, so it is left out, and the first candidate is tried again with it. The recipe has it."""
    found = {name: for_hhp(CANDIDATES[name]) for name in names}
    if "reference" in found:
        found["reference"] = for_hhp(CANDIDATES["reference"], pay_delay=True, dropped=tuple(TOP_CODES))
    for name in [name for name in names if name != "reference"][:1]:
        found[f"{name} with pay delay"] = for_hhp(CANDIDATES[name], pay_delay=True)
    return found


def for_hhp(candidate: Candidate, *, pay_delay: bool = False, dropped: tuple[str, ...] = ()) -> Candidate:
    def make(seed: int) -> Pipeline:
        steps = [("encoder", RateEncoder(pay_delay)), candidate(seed).steps[-1]]
        return WithoutTopCodes(steps, dropped) if dropped else Pipeline(steps)

    return make


def is_top_coded(features: pd.DataFrame, kinds: Iterable[str]) -> np.ndarray:
    found = [(features[column] >= least).to_numpy() for column, least in map(TOP_CODES.__getitem__, kinds)]
    return np.any([np.zeros(len(features), bool), *found], axis=0)


class WithoutTopCodes(Selective):
    """Trains without the rows that have these kinds of top code, and predicts for all."""

    def __init__(self, steps: list[Any], dropped: tuple[str, ...]) -> None:
        super().__init__(steps)
        self.dropped = dropped

    def kept(self, features: pd.DataFrame, rows: np.ndarray, outcome: np.ndarray, weight: Weights) -> np.ndarray:
        return ~is_top_coded(features, self.dropped)[rows]


class RateEncoder(Encoder, kind="hhp encoder"):
    """Puts in place of provider, vendor and physician ids how often their other patients were admitted.

    A training row's rates come from the other folds, or they would give its own outcome away. Rows arrive in
    order of member, so a run of rows is a fold of whole members.
    """

    carers_: list[Encoder]
    excess_: list[np.ndarray]

    def __init__(self, pay_delay: bool = False) -> None:
        super().__init__(max_tokens=FREQUENT_PAIRS)
        self.pay_delay = pay_delay

    def fit(self, features: pd.DataFrame, outcome: Any = None) -> Self:
        self.fit_transform(features, outcome)
        return self

    def fit_transform(self, features: pd.DataFrame, outcome: Any = None) -> sparse.csr_matrix:
        unused = CARER_IDS + [name for name in features if "pay delay" in name and not self.pay_delay]
        super().fit(features.drop(columns=unused))
        self.carers_ = [Encoder([name], max_tokens=MOST_CARERS).fit(features) for name in CARER_IDS]
        seen, event = [carers.transform(features) for carers in self.carers_], outcome > 0
        self.excess_ = [_excess(matrix, event) for matrix in seen]
        fold = np.arange(len(features)) * FOLDS // len(features)
        rates = np.empty((len(features), len(seen)))
        for own in (fold == number for number in range(FOLDS)):
            for column, matrix in enumerate(seen):
                rates[own, column] = _mean(matrix[own], _excess(matrix[~own], event[~own]))
        return self._with_rates(features, rates)

    def transform(self, features: pd.DataFrame) -> sparse.csr_matrix:
        pairs = zip(self.carers_, self.excess_, strict=True)
        return self._with_rates(features, np.transpose([_mean(each.transform(features), rate) for each, rate in pairs]))

    def sources(self) -> list[tuple[str, str | None]]:
        return [*super().sources(), *(("admissions among other patients", f"same {name}") for name in CARERS.values())]

    def _with_rates(self, features: pd.DataFrame, rates: np.ndarray) -> sparse.csr_matrix:
        return sparse.hstack([super().transform(features), sparse.csr_matrix(rates)], format="csr", dtype=np.float32)


def _excess(seen: sparse.csr_matrix, event: np.ndarray) -> np.ndarray:
    """For each carer, their patients' admission rate above the mean, in tenths."""
    return 10 * (seen.T @ (event - event.mean())) / (seen.getnnz(axis=0) + PRIOR_PATIENTS)


def _mean(seen: sparse.csr_matrix, excess: np.ndarray) -> np.ndarray:
    return seen @ excess / seen.getnnz(axis=1).clip(min=1)
