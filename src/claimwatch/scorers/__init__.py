"""The questions that claimwatch answers. Each is a package here, which declares its `SCORER` and has its `steps`."""

from importlib import import_module
from typing import Literal

from claimwatch.errors import UsageError
from claimwatch.scorers.declaration import Scorer

NAMES = ("claim_anomaly", "readmission", "hospital_days", "heart_attack", "cost")
RECENT_DAYS = 30
"""Drift is measured on the claims served in so many days up to the data date."""


def scorer(name: str) -> Scorer:
    if name not in NAMES:
        raise UsageError(f"There is no scorer {name!r}. The scorers are {', '.join(NAMES)}.")
    return import_module(f"{__name__}.{name}").SCORER


def every_scorer() -> list[Scorer]:
    return [scorer(name) for name in NAMES]


def scorers_of(source: str) -> list[str]:
    return [name for name in NAMES if source in scorer(name).sources]


def scorer_of(entity: Literal["claim", "stay"]) -> Scorer:
    """Each of these has one view, and so one scorer."""
    return next(each for each in every_scorer() if each.entity == entity)
