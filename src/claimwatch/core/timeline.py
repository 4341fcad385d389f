"""What was known on any day up to a snapshot's date. Nothing else reads the dates of a version for a scorer.

A scorer's query selects from `:versions` and passes `valid_from` and `valid_to` on. The functions here interpret them.
"""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.warehouse.statements import fragment, identifier, render

Table = Literal["claim", "drug_fill", "member", "member_year"]
DAY = np.timedelta64(1, "D")
NEVER = np.datetime64("9999-01-01", "s")


def read_versions(snapshot: Snapshot, table: Table, sql: str, **params: Any) -> pd.DataFrame:
    """Run a query in which `:versions` stands for every known version of a core table's rows."""
    return snapshot.read(sql, versions=_versions(snapshot, table, "versions"), **params)


@shared
def changes(snapshot: Snapshot) -> pd.DataFrame:
    """By member id: `content`, which changes whenever their rows do, and `changed_on`, the day that they last did."""
    tables = {table: _versions(snapshot, table, table) for table in get_args(Table)}
    return snapshot.read("timeline/changes.sql", **tables).set_index("member_id")


def in_force(versions: pd.DataFrame, on: np.ndarray | pd.Series) -> np.ndarray:
    """Whether each version was the one in force on its day."""
    days = np.asarray(on)
    return (versions["valid_from"].to_numpy() <= days) & ~(versions["valid_to"].to_numpy() <= days)


def is_live(versions: pd.DataFrame) -> pd.Series:
    """Whether each version is in force on the snapshot's date."""
    return versions["valid_to"].isna()


def first_in_force(versions: pd.DataFrame, not_before: pd.Series) -> pd.Series:
    """For each version, the first day from its own `not_before` on which it was in force; blank if there is none."""
    days = not_before.mask(versions["valid_from"] > not_before, versions["valid_from"])
    return days.where(in_force(versions, days))


@dataclass(frozen=True)
class Cutoffs:
    """For each member, by number, where their history is cut. Rows have that number in a `member` column."""

    until: np.ndarray
    """The day after the last day of service that counts."""
    known_by: np.ndarray

    @classmethod
    def alike(cls, members: int, until: np.datetime64, known_by: np.datetime64 = NEVER) -> "Cutoffs":
        return cls(np.full(members, until, "datetime64[s]"), np.full(members, known_by, "datetime64[s]"))

    def __len__(self) -> int:
        return len(self.until)

    def __getitem__(self, members: np.ndarray) -> "Cutoffs":
        return Cutoffs(self.until[members], self.known_by[members])

    def knows(self, versions: pd.DataFrame) -> np.ndarray:
        """Whether each version is in force at its member's cutoff."""
        return in_force(versions, self.known_by[versions["member"].to_numpy()])

    def sees(self, versions: pd.DataFrame) -> np.ndarray:
        """Whether each version is in force, and was served before its member's cutoff."""
        return self.knows(versions) & (versions["served_on"].to_numpy() < self.until[versions["member"].to_numpy()])


def months_before(days: np.ndarray, months: int) -> np.ndarray:
    return (pd.DatetimeIndex(days) - pd.DateOffset(months=months)).as_unit("s").to_numpy()


def _versions(snapshot: Snapshot, table: Table, alias: str) -> object:
    sql = "timeline/member_versions.sql" if table == "member" else "timeline/versions.sql"
    first = snapshot.history_until
    params: dict[str, Any] = {
        "table": identifier(f"core.{table}"),
        "files": list(first),
        "first_deliveries": list(first.values()),
    }
    params["member_history_until"] = snapshot.member_history_until
    return fragment(f"({render(snapshot.db, sql, **snapshot.params, **params)}) as {alias}")
