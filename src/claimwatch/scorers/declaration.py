"""What a scorer says of itself. Training, monitoring, the report and the demo follow from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from claimwatch.settings import Settings
from claimwatch.sources import NAMES, declared
from claimwatch.sources.declaration import Source

if TYPE_CHECKING:
    from datetime import date

    import pandas as pd

    from claimwatch.core.snapshot import Snapshot
    from claimwatch.history.versions import ScoreWriter
    from claimwatch.learning.examples import Examples
    from claimwatch.learning.outcomes import Trained
    from claimwatch.learning.registry import Model


class Steps(Protocol):
    """The functions of a scorer's `steps` module."""

    def examples(self, snapshot: "Snapshot") -> "Examples":
        """The training rows, each from what was known at its own prediction date."""

    def fit(self, examples: "Examples", settings: Settings) -> "Trained":
        """A model from nothing but its arguments. Raises TooLittleData."""

    def score(self, snapshot: "Snapshot", model: "Model", writer: "ScoreWriter") -> None:
        """Put the rows of the snapshot's members, or of everyone."""

    def close(self, snapshot: "Snapshot", model: "Model", writer: "ScoreWriter") -> None:
        """Once every member's rows are in, close the scorer's tables and put any that sum them up."""

    def recent_features(self, snapshot: "Snapshot") -> "pd.DataFrame":
        """The features of some rows that are being scored, to compare with the training rows."""

    def outcomes(self, snapshot: "Snapshot", *predicted_on: "date") -> "pd.DataFrame":
        """For a scorer with an outcome: what followed each stay, or each member's score of a data date."""


@dataclass(frozen=True)
class Words:
    title: str
    worklist: str
    """The heading of its list."""
    meaning: str
    """What a score is."""
    unit: str = ""
    """What a count or an amount is in."""
    limits: tuple[str, ...] = ()
    """For its model's card."""


@dataclass(frozen=True)
class Scorer:
    name: str
    """Also that of its package, its score table and its section of the settings."""
    entity: Literal["claim", "stay", "member"]
    runs_on: Callable[[Source], bool]
    outcome: Literal["event", "count", "amount"] | None
    """None for a scorer that learns from no labels, and so waits for none."""
    words: Words
    baseline: str = ""
    """The simple model that its candidates must beat."""
    other_baselines: tuple[str, ...] = ()
    """Further ones, fitted only where there are events enough to compare them."""
    features: tuple[str, ...] = ()
    """The groups of features that it adds to those that its entity always has."""
    months: int = 0
    """For members, the length of the outcome window."""
    feature_version: int = 1
    """Raise it when a feature changes its meaning. That retires the stored models."""

    @cached_property
    def sources(self) -> tuple[str, ...]:
        return tuple(name for name in NAMES if self.runs_on(declared(name, Settings.model_construct())))

    @property
    def steps(self) -> Steps:
        """Imported on use: a night with nothing to do loads no learning library."""
        return cast(Steps, import_module(f"{__package__}.{self.name}.steps"))

    def candidates(self, settings: Settings, known: Mapping[str, Any]) -> dict[str, Any]:
        """Of the known candidates, the baselines and then the short list in the settings."""
        names = (self.baseline, *self.other_baselines, *getattr(settings, self.name).candidates)
        return {name: known[name] for name in names}
