"""A sheet: one kind of published row."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sheet:
    name: str
    table: str
    """Starts with the columns of scores.sheet_row."""
    key: tuple[str, ...]
    """Unique within an edition; it also breaks ties of rank."""
    is_ranked: bool = False
    """Ranked by its `score` column, highest first."""
    faults: Mapping[str, str] = field(default_factory=dict)
    """Named SQL conditions that no row may meet. One that does blocks the publication."""
