"""Reads every known version of some members' rows once, so that any past cutoff can be worked out in memory."""

import json
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from scipy import sparse

from claimwatch.codes import diagnosis_group, hcc
from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.timeline import read_versions
from claimwatch.scorers.code_sets import Sets, code_sets
from claimwatch.scorers.members.diagnoses import groups_of

CLAIM_TYPES = ("inpatient", "outpatient", "professional", "nursing, rehabilitation and home care")
"""A claim's `kind` is its place here."""


@dataclass(frozen=True)
class Enrolment:
    """Members in order of id. A member's number is their place in `ids`."""

    ids: pd.Index
    spans: pd.DataFrame

    def only(self, members: np.ndarray) -> "Enrolment":
        """These members, numbered afresh."""
        numbers = pd.Index(members).get_indexer(self.spans["member"])
        return Enrolment(self.ids[members], self.spans.assign(member=numbers)[numbers >= 0])


@dataclass(frozen=True)
class Records:
    enrolment: Enrolment
    claims: pd.DataFrame
    groups: sparse.csr_array
    """For each claim, which of the counted groups it is in."""
    conditions: Sets
    """For each claim, all its CCS groups."""
    hcc_diagnoses: Sets
    """For each claim from which CMS takes diagnoses, those that have a category."""
    fills: pd.DataFrame
    summaries: pd.DataFrame


@shared
def read_enrolment(snapshot: Snapshot) -> Enrolment:
    """Everyone who was ever enrolled."""
    spans = read_versions(snapshot, "member", "members/spans.sql")
    numbers, ids = pd.factorize(spans.pop("member_id"), sort=True)
    return Enrolment(ids, spans.assign(member=numbers))


def read_records(snapshot: Snapshot, enrolment: Enrolment, since: date) -> Records:
    """These members' rows that windows from a date on can draw on."""
    params = {"members": json.dumps(enrolment.ids.tolist()), "since": since}
    claims = read_versions(snapshot, "claim", "members/claims.sql", **params)
    codes = code_sets(claims.pop("diagnoses"))
    # Small numbers for providers, so that a member and a provider fit one integer. No provider is -1.
    claims["provider"] = np.where(claims["provider"] == 0, -1, pd.factorize(claims["provider"])[0])
    summaries = read_versions(snapshot, "member_year", "members/summaries.sql", **params)
    fills = read_versions(snapshot, "drug_fill", "members/fills.sql", **params)
    return Records(
        enrolment,
        claims,
        groups_of(codes),
        codes.named(diagnosis_group),
        codes.named(lambda code: code if hcc.has_category(code) else None).only(_counts_for_hcc(claims)),
        fills,
        summaries.sort_values("served_on", ignore_index=True),
    )


def _counts_for_hcc(claims: pd.DataFrame) -> np.ndarray:
    """A claim that names no service is taken for a visit."""
    services = code_sets(claims.pop("services")).named(lambda service: service or None)
    accepted = services.named(lambda service: service if hcc.is_accepted_service(service) else None)
    return claims.pop("is_hcc_setting").to_numpy(bool) & ((accepted.sizes() > 0) | (services.sizes() == 0))
