"""Training rows: each member at each of the latest quarter starts, as they were known on that day."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather

from claimwatch.core.snapshot import Snapshot, last_service_date, shared
from claimwatch.core.timeline import DAY, Cutoffs, read_versions
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.scorers.members.features import features, undeclared
from claimwatch.scorers.members.outcome import FEWEST_MONTHS_CLOSED, MemberOutcome, closed_until
from claimwatch.scorers.members.records import Records, read_enrolment, read_records
from claimwatch.scorers.members.status import member_status
from claimwatch.scorers.sampling import drawn
from claimwatch.warehouse.statements import execute

DATES = 8
MONTHS_READ = 12 + 3 * DATES + 12 + 6
"""The windows, the dates, the longest outcome, and room for a run-out and a part of a quarter."""
THIN_MONTH = 0.1
"""The files' claims begin with the first month that has this share of the busiest month's."""
ENOUGH_EVENTS = 300


@dataclass(frozen=True)
class Sample:
    """The members who train. The scorers differ in their outcomes, so they share it."""

    snapshot: Snapshot
    """Of them alone."""
    records: Records
    begins: pd.Timestamp
    packed: dict[pd.Timestamp, tuple[pd.DataFrame, pa.Buffer]] = field(default_factory=dict)

    def on(self, day: pd.Timestamp) -> tuple[pd.DataFrame, pa.Table]:
        """Each member's status and features, worked out once. Features are mostly zeros, so they wait compressed."""
        if day not in self.packed:
            cutoffs, sink = _cutoffs(self.records, day), pa.BufferOutputStream()
            feather.write_feather(features(self.records, cutoffs), sink, compression="lz4")
            person = member_status(self.records.enrolment, cutoffs)
            self.packed[day] = person[["is_member", "has_history"]], sink.getvalue()
        person, buffer = self.packed[day]
        return person, feather.read_table(pa.BufferReader(buffer))


def member_examples(snapshot: Snapshot, target: MemberOutcome) -> Examples:
    months, limits = target.scorer.months, getattr(snapshot.settings, target.scorer.name)
    sample = _sample(snapshot, limits.training_members, limits.training_claims)
    enrolment, attrition = sample.records.enrolment, Counter[str]()
    frames, rows, events = [], [], 0
    newest = closed_until(snapshot) - pd.DateOffset(months=min(months, FEWEST_MONTHS_CLOSED))
    for start in pd.date_range(end=newest.normalize(), periods=DATES, freq="QS")[::-1]:
        # A day with under a year of claims before it is unlike those scored, so it serves only if events are few.
        if start <= sample.begins or (start < sample.begins + pd.DateOffset(years=1) and events >= ENOUGH_EVENTS):
            break
        (person, known), found = sample.on(start), target.observed(sample.snapshot, enrolment, start)
        kept = np.ones(len(enrolment.ids), bool)
        for step, passes in {
            "living and enrolled at a quarter start": person["is_member"],
            "with three months of history": person["has_history"],
            "enrolled for any of the window": found["share"] > 0,
        }.items():
            kept &= passes.to_numpy()
            attrition[step] += int(kept.sum())
        frames.append(known.drop_columns(undeclared(target.scorer)).filter(kept))
        rows.append(found.assign(start=start, end=target.closed_part(snapshot, start) - DAY)[kept])
        events += int(np.count_nonzero(rows[-1].query("share == 1")["outcome"]))
    if not any((each["share"] == 1).any() for each in rows):
        raise TooLittleData(f"no member has 3 months of history and then {months} months that have closed")
    found = pd.concat(rows, ignore_index=True)
    outcome = found["outcome"].to_numpy(int if target.scorer.outcome == "event" else float)
    table, dates = _joined(frames), (found["start"], found["end"])
    return Examples(table, outcome, found["member_id"], *dates, dict(attrition), observed=found["share"].to_numpy())


def _joined(parts: list[pa.Table]) -> pd.DataFrame:
    """Empties the list, so that each column is let go as it is copied and the rows are never held twice."""
    whole = pa.concat_tables(parts)
    parts.clear()
    pa.default_memory_pool().release_unused()
    return whole.to_pandas(self_destruct=True, split_blocks=True)


def _cutoffs(records: Records, day: pd.Timestamp) -> Cutoffs:
    """What a run on the day would have seen: its windows end at its data date, and before the outcome starts."""
    cutoffs = Cutoffs.alike(len(records.enrolment.ids), day, day)
    claims = records.claims["served_on"][cutoffs.sees(records.claims)].value_counts().sort_index(ascending=False)
    last = last_service_date(list(claims.items()))
    return Cutoffs.alike(len(cutoffs), np.datetime64(last) + DAY, day) if last else cutoffs


@shared
def _sample(snapshot: Snapshot, most_members: int, most_claims: int) -> Sample:
    members = read_versions(snapshot, "member", "members/enrolled.sql")["member_id"]
    claims = execute(snapshot.db, "select count(*) from core.claims(:source, :as_of)", **snapshot.params).scalar_one()
    snapshot = drawn(snapshot, members, max(len(members) / most_members, claims / most_claims))
    since = pd.Timestamp(snapshot.data_date) - pd.DateOffset(months=MONTHS_READ)
    records = read_records(snapshot, read_enrolment(snapshot), since.date())
    if records.claims.empty:
        raise TooLittleData("no enrolled member has a claim")
    volume = pd.Series(records.claims["served_on"].to_numpy().astype("datetime64[M]")).value_counts()
    begins = volume.index[volume >= THIN_MONTH * volume.max()].min()
    # Enrolment from before the claims begin is no history.
    spans = records.enrolment.spans.assign(from_date=records.enrolment.spans["from_date"].clip(lower=begins))
    return Sample(snapshot, replace(records, enrolment=replace(records.enrolment, spans=spans)), begins)
