"""What a training can end in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class TooLittleData(Exception):
    """Not even the baseline can be fitted. The scorer publishes nothing, which is no failure."""


@dataclass(frozen=True)
class Trained:
    fitted: Any
    """Whatever the scorer needs to score. It is made of `archive.Stored` parts."""
    card: dict[str, Any]
    """JSON for reviewers: candidate, why, rows, events, features, attrition, and metrics by candidate."""
    held_out: "pd.DataFrame | None" = None
    """The chosen candidate on the test rows: member_id, outcome, score and, if it is a feature, age. Never stored."""
