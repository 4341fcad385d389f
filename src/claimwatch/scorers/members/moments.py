"""A moment in each member's history: where their windows end, and what was known then."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

DAY = np.timedelta64(1, "D")
NEVER = np.datetime64("9999-01-01", "s")


@dataclass(frozen=True)
class Moments:
    """One moment for each member, by number. Rows that are asked about have that number in a `member` column."""

    until: np.ndarray
    """The day after the member's windows end."""
    known_by: np.ndarray

    @classmethod
    def alike(cls, members: int, until: np.datetime64, known_by: np.datetime64 = NEVER) -> "Moments":
        return cls(np.full(members, until, "datetime64[s]"), np.full(members, known_by, "datetime64[s]"))

    def __len__(self) -> int:
        return len(self.until)

    def __getitem__(self, members: np.ndarray) -> "Moments":
        return Moments(self.until[members], self.known_by[members])

    def knows(self, rows: pd.DataFrame) -> np.ndarray:
        """Whether each row is the version in force."""
        known_by = self.known_by[rows["member"].to_numpy()]
        return (rows["trainable_on"].to_numpy() <= known_by) & ~(rows["replaced_on"].to_numpy() <= known_by)

    def sees(self, rows: pd.DataFrame) -> np.ndarray:
        """Whether each row is in force and was served before its member's windows end."""
        return self.knows(rows) & (rows["served_on"].to_numpy() < self.until[rows["member"].to_numpy()])


def months_before(days: np.ndarray, months: int) -> np.ndarray:
    return (pd.DatetimeIndex(days) - pd.DateOffset(months=months)).as_unit("s").to_numpy()
