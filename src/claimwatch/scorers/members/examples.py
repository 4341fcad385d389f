"""Training rows: each member at each of the latest quarter starts, as they were known on that day."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot, last_service_date, shared
from claimwatch.core.timeline import DAY, Cutoffs
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.outcome import MemberOutcome
from claimwatch.scorers.members.records import Records, read_enrolment, read_records
from claimwatch.scorers.members.status import member_status
from claimwatch.warehouse.statements import execute

DATES = 8
MONTHS_READ = 12 + 3 * DATES + 12 + 6
"""The windows, the dates, the longest outcome, and room for a run-out and a part of a quarter."""
THIN_MONTH = 0.1
"""The files' claims begin with the first month that has this share of the busiest month's."""
ENOUGH_EVENTS = 300


@dataclass(frozen=True)
class Sample:
    """The members who train."""

    records: Records
    begins: pd.Timestamp


def member_examples(snapshot: Snapshot, target: MemberOutcome) -> Examples:
    sample = _sample_for(snapshot, target)
    enrolment, attrition = sample.records.enrolment, Counter[str]()
    frames, rows, events = [], [], 0
    for start in pd.date_range(end=target.last_closed(snapshot).normalize(), periods=DATES, freq="QS")[::-1]:
        # A day with under a year of claims before it is unlike those scored, so it serves only if events are few.
        if start <= sample.begins or (start < sample.begins + pd.DateOffset(years=1) and events >= ENOUGH_EVENTS):
            break
        cutoffs = _cutoffs(sample.records, start)
        person, outcome = member_status(enrolment, cutoffs), target.answers(snapshot, enrolment, start)
        kept = np.ones(len(enrolment.ids), bool)
        for step, passes in {
            "living and enrolled at a quarter start": person["is_member"].to_numpy(),
            "with three months of history": person["has_history"].to_numpy(),
            "with an event, or covered to the end or to death": ~np.isnan(outcome),
        }.items():
            kept &= passes
            attrition[step] += int(kept.sum())
        if kept.any():
            frames.append(features(sample.records, cutoffs).drop(columns=target.unused)[kept])
            rows.append(pd.DataFrame({"member": enrolment.ids, "outcome": outcome, "start": start})[kept])
            events += int(np.count_nonzero(outcome[kept]))
    if not rows:
        raise TooLittleData(f"no member has 3 months of history and then {target.months} months that have closed")
    found = pd.concat(rows, ignore_index=True)
    return Examples(
        pd.concat(frames, ignore_index=True),
        found["outcome"].to_numpy(int),
        found["member"],
        found["start"],
        target.until(found["start"]) - DAY,
        dict(attrition),
    )


def population(snapshot: Snapshot, target: MemberOutcome, day: pd.Timestamp) -> pd.DataFrame:
    """The features of the training members whom a run on the day would have scored."""
    records = _sample_for(snapshot, target).records
    cutoffs = _cutoffs(records, day)
    person = member_status(records.enrolment, cutoffs)
    return features(records, cutoffs).drop(columns=target.unused)[person["is_member"] & person["has_history"]]


def _cutoffs(records: Records, day: pd.Timestamp) -> Cutoffs:
    """What a run on the day would have seen: its windows end at its data date, and before the outcome starts."""
    cutoffs = Cutoffs.alike(len(records.enrolment.ids), day, day)
    claims = records.claims["served_on"][cutoffs.sees(records.claims)].value_counts().sort_index(ascending=False)
    last = last_service_date(list(claims.items()))
    return Cutoffs.alike(len(cutoffs), np.datetime64(last) + DAY, day) if last else cutoffs


def _sample_for(snapshot: Snapshot, target: MemberOutcome) -> Sample:
    limits = getattr(snapshot.settings, target.scorer.name)
    return _sample(snapshot, limits.training_members, limits.training_claims)


@shared
def _sample(snapshot: Snapshot, most_members: int, most_claims: int) -> Sample:
    enrolment = read_enrolment(snapshot)
    claims = execute(snapshot.db, "select count(*) from core.claims(:source, :as_of)", **snapshot.params).scalar_one()
    # In halves, so that the same members are drawn month after month.
    share = 0.5 ** math.ceil(math.log2(max(1, len(enrolment.ids) / most_members, claims / most_claims)))
    drawn = np.flatnonzero(member_draw(enrolment.ids.to_series(), f"sample {snapshot.settings.seed}") < share)
    since = pd.Timestamp(snapshot.data_date) - pd.DateOffset(months=MONTHS_READ)
    records = read_records(snapshot, enrolment.only(drawn), since.date())
    if records.claims.empty:
        raise TooLittleData("no enrolled member has a claim")
    volume = pd.Series(records.claims["served_on"].to_numpy().astype("datetime64[M]")).value_counts()
    begins = volume.index[volume >= THIN_MONTH * volume.max()].min()
    # Enrolment from before the claims begin is no history.
    spans = records.enrolment.spans.assign(from_date=records.enrolment.spans["from_date"].clip(lower=begins))
    return Sample(replace(records, enrolment=replace(records.enrolment, spans=spans)), begins)
