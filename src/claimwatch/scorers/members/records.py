"""Reads every known version of some members' rows once, so that any past moment can be worked out in memory."""

import json
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from scipy import sparse

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.scorers.members.diagnoses import groups_of

CLAIM_TYPES = ("inpatient", "outpatient", "professional")


@dataclass(frozen=True)
class Roll:
    """Members in order of id. A member's number is their place in `ids`."""

    ids: pd.Index
    spans: pd.DataFrame

    def only(self, members: np.ndarray) -> "Roll":
        """These members, numbered afresh."""
        numbers = pd.Index(members).get_indexer(self.spans["member"])
        return Roll(self.ids[members], self.spans.assign(member=numbers)[numbers >= 0])


@dataclass(frozen=True)
class Records:
    roll: Roll
    claims: pd.DataFrame
    groups: sparse.csr_array
    """The diagnosis groups of each claim."""
    fills: pd.DataFrame
    summaries: pd.DataFrame


@shared
def read_roll(snapshot: Snapshot) -> Roll:
    """Everyone who was ever enrolled."""
    spans = snapshot.read("members/spans.sql")
    numbers, ids = pd.factorize(spans.pop("member_id"), sort=True)
    return Roll(ids, spans.assign(member=numbers))


def read_records(snapshot: Snapshot, roll: Roll, since: date) -> Records:
    """The roll's rows that windows from a date on can draw on."""
    params = {"members": json.dumps(roll.ids.tolist()), "since": since}
    claims = snapshot.read("members/claims.sql", claim_types=list(CLAIM_TYPES), **params)
    groups = groups_of(claims.pop("diagnoses"))
    # Small numbers for providers, so that a member and a provider fit one integer. No provider is -1.
    claims["provider"] = np.where(claims["provider"] == 0, -1, pd.factorize(claims["provider"])[0])
    summaries = snapshot.read("members/summaries.sql", **params).sort_values("served_on", ignore_index=True)
    return Records(roll, claims, groups, snapshot.read("members/fills.sql", **params), summaries)
