"""A score table: one kind of published row."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ScoreTable:
    name: str
    """As in the `sheet` column of scores.series."""
    stored_in: str
    """A table that starts with the columns of scores.sheet_row."""
    key: tuple[str, ...]
    """Unique within a version; it also breaks ties of rank."""
    is_ranked: bool = False
    """Ranked by its `score` column, highest first."""
    is_long: bool = False
    """Only its top ranks are laid out for the current view, which looks the others up. Every row has a score."""
    faults: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Named SQL conditions that no row may meet. One that does blocks the publication."""
