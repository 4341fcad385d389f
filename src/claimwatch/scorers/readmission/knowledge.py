"""What was known of a stay and its member on the stay's prediction date.

A version of a row is known from `known_on` (for training, `trainable_on`) until the day before `replaced_on`.
"""

from dataclasses import dataclass

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import STILL_IN, days_between


@dataclass(frozen=True)
class Moments:
    """Stays, each with the day on which it is predicted."""

    snapshot: Snapshot
    stays: pd.DataFrame
    """Rows of `stays`, with `seen_on`, the day whose knowledge counts; `seen_as`, the claim that then stood for
    the stay; and `wait`, the days from discharge until that claim came."""
    admissions: pd.DataFrame
    """Every version of every admission."""
    known_from: str

    def known(self, versions: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
        """Each asked row beside each version of its member's rows that was in force on its day."""
        pairs = asked.merge(versions, on="member_id")
        return pairs[_in_force(pairs, self.known_from)].sort_values("known_on", kind="stable")


def when_first_known(snapshot: Snapshot, stays: pd.DataFrame) -> Moments:
    """For training: each stay at its discharge or, if that is later, when a claim first told of the discharge.

    That claim may since have been replaced, under its own id or another.
    """
    admissions = snapshot.read("readmission/admissions.sql")
    if not snapshot.source.has_calendar:
        return _timeless(snapshot, stays, admissions)
    ends = stays[["member_id", "last_claim_id"]].assign(discharged_on=stays["discharged_at"].dt.normalize())
    discharges = admissions[admissions["discharged_to"] != STILL_IN]
    versions = discharges[["member_id", "claim_id", "discharged_at", "trainable_on", "replaced_on"]]
    pairs = ends.reset_index(names="row").merge(versions, on="member_id")
    is_same = pairs["claim_id"] == pairs["last_claim_id"]
    # A live claim of another id belongs to a stay of its own, or is part of this one and adds no news of its end.
    is_forerunner = pairs["replaced_on"].notna() & (pairs["discharged_at"].dt.normalize() == pairs["discharged_on"])
    pairs["seen_on"] = pairs[["discharged_on", "trainable_on"]].max(axis=1)
    told = pairs[(is_same | is_forerunner) & _in_force(pairs, "trainable_on")]
    first = told.sort_values(["seen_on", "claim_id"]).drop_duplicates("row").set_index("row").reindex(stays.index)
    wait = days_between(first["discharged_on"], first["seen_on"])
    seen = stays.assign(seen_on=first["seen_on"], seen_as=first["claim_id"], wait=wait)
    return Moments(snapshot, seen, admissions, "trainable_on")


def when_last_changed(snapshot: Snapshot, stays: pd.DataFrame) -> Moments:
    """For scoring: each stay at its discharge or when its newest claim came. Only news of it moves its score."""
    admissions = snapshot.read("readmission/admissions.sql")
    if not snapshot.source.has_calendar:
        return _timeless(snapshot, stays, admissions)
    seen = stays.assign(
        seen_on=stays[["discharged_at", "known_on"]].max(axis=1).dt.normalize(),
        seen_as=stays["last_claim_id"],
        wait=days_between(stays["discharged_at"], stays["trainable_on"]).clip(lower=0),
    )
    return Moments(snapshot, seen, admissions, "known_on")


def _timeless(snapshot: Snapshot, stays: pd.DataFrame, admissions: pd.DataFrame) -> Moments:
    """Without a calendar every row has always been known, and only the order of a member's own dates counts."""
    seen = stays.assign(seen_on=pd.Timestamp(snapshot.as_of), seen_as=stays["last_claim_id"], wait=0)
    return Moments(snapshot, seen, admissions, "known_on")


def _in_force(pairs: pd.DataFrame, known_from: str) -> pd.Series:
    return (pairs[known_from] <= pairs["seen_on"]) & ~(pairs["replaced_on"] <= pairs["seen_on"])
