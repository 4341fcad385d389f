"""Divides examples into rows to fit on, rows to choose and calibrate on, and rows to report on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from claimwatch.learning.examples import Examples

GROUPS = 5
LATEST_PERIOD_SHARE = 1 / 3
ENOUGH_TUNING_EVENTS = 300
FEWEST_EVENTS_A_PERIOD = 100


@dataclass(frozen=True)
class Fold:
    """Two masks: a model fitted on the first is judged and calibrated on the second."""

    fit: np.ndarray
    tune: np.ndarray


@dataclass(frozen=True)
class Split:
    """No member is on both sides of a fold, and no member of the test is in any fold."""

    folds: list[Fold]
    test: np.ndarray
    description: str
    latest: np.ndarray | None = None
    """Every row of the latest period, if the split is also one of time."""


def member_draw(member: pd.Series, salt: str) -> np.ndarray:
    """A number in [0, 1) that depends only on the member and the salt."""
    return (pd.util.hash_pandas_object(salt + ":" + member, index=False).to_numpy() >> np.uint64(11)) / 2.0**53


def member_group(member: pd.Series, groups: int, salt: str) -> np.ndarray:
    return (member_draw(member, salt) * groups).astype(int)


def split(examples: Examples, seed: int) -> Split | None:
    """Hold members out and, where both periods have events enough, validate after all fitted outcomes have closed.

    None if the events fall on too few members to hold any out.
    """
    assert examples.member is not None and examples.outcome is not None
    group, event = member_group(examples.member, GROUPS, f"split {seed}"), examples.is_event
    whole = examples.is_whole

    def between(earlier: np.ndarray, later: np.ndarray, description: str, latest: np.ndarray | None) -> Split | None:
        test = later & (group == 0)
        # Groups take turns as the tuning part until it has events enough: small data needs it and can afford it.
        folds: list[Fold] = []
        for turn in range(1, GROUPS):
            fold = Fold(earlier & (group != 0) & (group != turn), later & (group == turn))
            wanted = sum(event[taken.tune].sum() for taken in folds) < ENOUGH_TUNING_EVENTS
            if wanted and is_mixed(event[fold.fit]) and is_mixed(event[fold.tune]):
                folds.append(fold)
        return Split(folds, test, description, latest) if folds and is_mixed(event[test]) else None

    if examples.predicted_on is not None and examples.closes_on is not None:
        start = examples.predicted_on[whole].quantile(1 - LATEST_PERIOD_SHARE, interpolation="higher")
        earlier, latest = (examples.closes_on <= start).to_numpy(), whole & (examples.predicted_on >= start).to_numpy()
        if min(event[earlier].sum(), event[latest].sum()) >= FEWEST_EVENTS_A_PERIOD and (
            in_time := between(earlier, latest, f"held-out members from {start:%Y-%m-%d} on", latest)
        ):
            return in_time
    return between(np.ones(len(event), bool), whole, "held-out members", None)


def is_mixed(event: np.ndarray) -> bool:
    return bool(event.any() and not event.all())
