"""The day on which each stay is predicted, and what was known of the stay and its member on that day."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import STILL_IN
from claimwatch.core.timeline import Table, first_in_force, in_force, is_live, read_versions


@dataclass(frozen=True)
class KnownStays:
    snapshot: Snapshot
    stays: pd.DataFrame
    """Rows of `stays`, with `seen_on`, the prediction date, and `seen_as`, the claim that then stood for the stay."""
    admissions: pd.DataFrame
    """Every version of every admission."""

    def read(self, table: Table, sql: str, asked: pd.DataFrame, **params: Any) -> pd.DataFrame:
        """A query's rows for the asked members, as they were known."""
        members = asked["member_id"].unique().tolist()
        return as_known(read_versions(self.snapshot, table, sql, members=members, **params), asked)


def as_known(versions: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    """Each asked row beside each version of its member's rows that was in force on its prediction date."""
    pairs = asked.merge(versions, on="member_id")
    return pairs[in_force(pairs, pairs["seen_on"])]


def when_first_known(snapshot: Snapshot, stays: pd.DataFrame) -> KnownStays:
    """For training: each stay at its discharge or, if that is later, when a claim first told of the discharge.

    That claim may since have been replaced, under its own id or another.
    """
    if not snapshot.source.has_calendar:
        return when_last_changed(snapshot, stays)
    admissions, pairs = _admissions_beside(snapshot, stays)
    # A live claim of another id belongs to a stay of its own, or is part of this one and adds no news of its end.
    is_forerunner = ~is_live(pairs) & (pairs["discharged_at"].dt.normalize() == pairs["ends_at"].dt.normalize())
    told = pairs[((pairs["claim_id"] == pairs["last_claim_id"]) | is_forerunner) & (pairs["discharged_to"] != STILL_IN)]
    first = told.sort_values(["seen_on", "claim_id"]).drop_duplicates("row").set_index("row").reindex(stays.index)
    return KnownStays(snapshot, stays.assign(seen_on=first["seen_on"], seen_as=first["claim_id"]), admissions)


def when_last_changed(snapshot: Snapshot, stays: pd.DataFrame) -> KnownStays:
    """For scoring: each stay at its discharge or when its newest claim came. Only news of it moves its score."""
    admissions, pairs = _admissions_beside(snapshot, stays)
    own = pairs[
        is_live(pairs) & (pairs["admitted_at"] >= pairs["starts_at"]) & (pairs["discharged_at"] <= pairs["ends_at"])
    ]
    # Without a calendar only the order of a member's own dates counts.
    seen_on = own.groupby("row")["seen_on"].max() if snapshot.source.has_calendar else pd.Timestamp(snapshot.as_of)
    return KnownStays(snapshot, stays.assign(seen_on=seen_on, seen_as=stays["last_claim_id"]), admissions)


def _admissions_beside(snapshot: Snapshot, stays: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All versions; and each stay beside those of its member, with the first day from its discharge that saw them."""
    admissions = read_versions(snapshot, "claim", "readmission/admissions.sql")
    ends = stays[["member_id", "last_claim_id"]].assign(starts_at=stays["admitted_at"], ends_at=stays["discharged_at"])
    pairs = ends.reset_index(names="row").merge(admissions.drop(columns=["diagnoses", "procedures"]), on="member_id")
    return admissions, pairs.assign(seen_on=first_in_force(pairs, pairs["ends_at"].dt.normalize())).dropna(
        subset="seen_on"
    )
