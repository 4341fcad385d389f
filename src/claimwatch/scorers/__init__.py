"""The questions that claimwatch answers. Each is a package that provides the functions of `Scorer`."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    import pandas as pd

    from claimwatch.core.snapshot import Snapshot
    from claimwatch.history.editions import Editions
    from claimwatch.learning.examples import Examples
    from claimwatch.learning.outcomes import Trained
    from claimwatch.learning.registry import Model
    from claimwatch.settings import Settings

SOURCES = {
    "claim_anomaly": ("cms_bsa", "cms_synpuf", "claims"),
    "readmission": ("cms_synpuf", "mimic3", "mimic4", "claims"),
    "hospital_days": ("cms_synpuf", "hhp", "claims"),
    "heart_attack": ("cms_synpuf", "claims"),
}
RECENT_DAYS = 30
"""Drift is measured on the claims served in so many days up to the data date."""


class Scorer(Protocol):
    def examples(self, snapshot: "Snapshot") -> "Examples":
        """The training rows, each from what was known at its own prediction date."""

    def fit(self, examples: "Examples", settings: "Settings") -> "Trained":
        """A model from nothing but its arguments. Raises TooLittleData."""

    def score(self, snapshot: "Snapshot", model: "Model", editions: "Editions") -> None:
        """Put the scorer's sheets for the snapshot's date."""

    def recent_features(self, snapshot: "Snapshot") -> "pd.DataFrame":
        """The features of some rows that are being scored, to compare with the training rows."""


def scorers_of(source: str) -> list[str]:
    return [name for name, sources in SOURCES.items() if source in sources]


def scorer(name: str) -> Scorer:
    """Imported on use: a night with nothing to do loads no learning library."""
    return cast(Scorer, import_module(f"{__name__}.{name}"))
