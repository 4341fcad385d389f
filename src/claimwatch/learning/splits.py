"""Divides examples into rows to fit on, rows to choose and calibrate on, and rows to report on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from claimwatch.learning.examples import Examples

HELD_OUT_SHARE = 0.4
LATEST_PERIOD_SHARE = 1 / 3
FEWEST_EVENTS_A_PART = 50


@dataclass(frozen=True)
class Split:
    """Three masks. No member is in two of them."""

    fit: np.ndarray
    tune: np.ndarray
    test: np.ndarray
    description: str


def member_draw(member: pd.Series, salt: str) -> np.ndarray:
    """A number in [0, 1) that depends only on the member and the salt."""
    return pd.util.hash_pandas_object(salt + ":" + member, index=False).to_numpy() / 2.0**64


def split(examples: Examples, seed: int) -> Split:
    """Hold members out; and, where enough events allow it, validate on a period after all fitted outcomes."""
    assert examples.member is not None and examples.outcome is not None
    draw = member_draw(examples.member, f"split {seed}")
    fit, tune = draw >= HELD_OUT_SHARE, draw < HELD_OUT_SHARE / 2
    test = ~fit & ~tune
    if examples.predicted_on is not None and examples.closes_on is not None:
        start = examples.predicted_on.quantile(1 - LATEST_PERIOD_SHARE, interpolation="higher")
        earlier, latest = (
            (examples.closes_on <= start).to_numpy(),
            (examples.predicted_on >= start).to_numpy(),
        )
        parts = (fit & earlier, tune & latest, test & latest)
        if all(np.count_nonzero(examples.outcome[part]) >= FEWEST_EVENTS_A_PART for part in parts):
            return Split(*parts, f"held-out members from {start:%Y-%m-%d} on")
    return Split(fit, tune, test, "held-out members")
