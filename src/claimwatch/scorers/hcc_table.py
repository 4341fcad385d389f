"""Publishes each listed member's HCC score and conditions. It needs no model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from claimwatch.codes import hcc
from claimwatch.core.snapshot import Snapshot
from claimwatch.core.timeline import Cutoffs, months_before
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.scorers.code_sets import pairs
from claimwatch.scorers.members.hcc import member_categories, member_scores
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.scorers.members.status import member_status
from claimwatch.scorers.members.worklist import worklist
from claimwatch.scorers.parts import hcc_windows_end

TABLE = ScoreTable("member_hcc", "scores.member_hcc", ("member_id",), faults={"has a score below zero": "score < 0"})


def score(snapshot: Snapshot, writer: ScoreWriter) -> None:
    listed = worklist(snapshot, hcc_windows_end(snapshot))

    def compute(wanted: pd.DataFrame) -> Iterator[pd.DataFrame]:
        members = wanted.index.to_numpy()
        found = _assessed(snapshot, members, listed.now[members]).set_axis(members)
        yield wanted[["member_id", "plan_member_id", "scored_through", "model"]].join(found)

    writer.put_changed(TABLE, None, listed.inputs.assign(model=snapshot.settings.hcc.model), compute)


def close(snapshot: Snapshot, writer: ScoreWriter) -> None:
    writer.close(TABLE, None)


def _assessed(snapshot: Snapshot, members: np.ndarray, cutoffs: Cutoffs) -> pd.DataFrame:
    version, year = snapshot.settings.hcc.model, np.datetime64(snapshot.data_date, "Y")
    records = read_records(snapshot, read_enrolment(snapshot).only(members), pd.Timestamp(year - 1).date())
    person, is_seen = member_status(records.enrolment, cutoffs), cutoffs.sees(records.claims)
    member, served_on = records.claims["member"].to_numpy(), records.claims["served_on"].to_numpy()

    def coded(when: np.ndarray) -> np.ndarray:
        claims = np.flatnonzero(is_seen & when)
        own = pairs(member[claims], claims, (len(members), len(member)))
        return member_categories(records.hcc_diagnoses.united(own), person, version)

    recent = coded(served_on >= months_before(cutoffs.until, 12)[member])
    last_year, this_year = (coded(served_on.astype("datetime64[Y]") == each) for each in (year - 1, year))
    lacking = (hcc.not_yet_coded(*both, version) for both in zip(last_year, this_year, strict=True))
    return pd.DataFrame(
        {
            "score": member_scores(recent, person, version),
            "conditions": pd.array([hcc.listed(hcc.gravest(found, version), version) for found in recent], "str"),
            "not_yet_coded": pd.array([hcc.listed(found, version) for found in lacking], "str"),
            "months_enrolled": person["months"].astype(int),
        }
    )
