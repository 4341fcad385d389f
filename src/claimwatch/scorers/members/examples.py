"""Training rows: each member at each of the latest quarter starts, as they were known on that day."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot, last_service_date
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.labels import is_watched
from claimwatch.scorers.members.moments import DAY, Moments
from claimwatch.scorers.members.records import Records, read_records, read_roll, shared
from claimwatch.scorers.members.standing import standing

DATES = 8
MONTHS_READ = 12 + 3 * DATES + 12 + 6
"""The windows, the dates, the longest outcome, and room for a run-out and a part of a quarter."""
THIN_MONTH = 0.1

Label = Callable[[Snapshot, pd.Timestamp, pd.Timestamp], pd.Series]


def member_examples(snapshot: Snapshot, label: Label, months: int, unused: Collection[str], most: int) -> Examples:
    """Examples whose outcome is the label over so many months, for at most so many members."""
    records = _sample(snapshot, most)
    roll, parts, attrition = records.roll, [], Counter[str]()
    for start in _prediction_dates(snapshot, months):
        until = start + pd.DateOffset(months=months)
        moments = _moments(records, start)
        person = standing(roll, moments)
        outcome = label(snapshot, start, until).reindex(roll.ids, fill_value=0).to_numpy(int)
        kept = np.ones(len(roll.ids), bool)
        for step, passes in {
            "living and enrolled at a quarter start": person["is_member"].to_numpy(),
            "with three months of history": person["has_history"].to_numpy(),
            "with an event, or covered to the end or to death": (outcome > 0) | is_watched(roll, start, until),
        }.items():
            kept &= passes
            attrition[step] += int(kept.sum())
        if kept.any():
            rows = {"member": roll.ids, "outcome": outcome, "predicted_on": start, "closes_on": until - DAY}
            parts.append((features(records, moments).drop(columns=unused)[kept], pd.DataFrame(rows)[kept]))
    if not parts:
        raise TooLittleData(f"no member has three months of history and then a closed outcome window of {months}")
    found, rows = (pd.concat(frames, ignore_index=True) for frames in zip(*parts, strict=True))
    found["sex"] = found["sex"].astype("category")
    return Examples(
        found, rows["outcome"].to_numpy(), rows["member"], rows["predicted_on"], rows["closes_on"], dict(attrition)
    )


def _prediction_dates(snapshot: Snapshot, months: int) -> pd.DatetimeIndex:
    """The latest quarter starts whose outcome window and run-out have closed by the data date."""
    closed_until = pd.Timestamp(snapshot.data_date) + pd.Timedelta(days=1 - snapshot.source.run_out_days)
    return pd.date_range(end=closed_until - pd.DateOffset(months=months), periods=DATES, freq="QS")


def _moments(records: Records, day: pd.Timestamp) -> Moments:
    """What a run on the day would have seen: its windows end at its data date, and before the outcome starts."""
    moments = Moments.alike(len(records.roll.ids), day, day)
    claims = records.claims["served_on"][moments.sees(records.claims)].value_counts().sort_index(ascending=False)
    last = last_service_date(list(claims.items()))
    return Moments.alike(len(moments), np.datetime64(last) + DAY, day) if last else moments


@shared
def _sample(snapshot: Snapshot, most: int) -> Records:
    """Members drawn by hash. Enrolment from before the files' claims begin is no history, and is cut off."""
    roll = read_roll(snapshot)
    draw = member_draw(roll.ids.to_series(), f"sample {snapshot.settings.seed}")
    since = pd.Timestamp(snapshot.data_date) - pd.DateOffset(months=MONTHS_READ)
    records = read_records(snapshot, roll.only(np.sort(np.argsort(draw, kind="stable")[:most])), since.date())
    if records.claims.empty:
        raise TooLittleData("no enrolled member has a claim")
    volume = records.claims["served_on"].dt.to_period("M").value_counts()
    begins = volume.index[volume >= THIN_MONTH * volume.max()].min().start_time.as_unit("s")
    spans = records.roll.spans.assign(from_date=records.roll.spans["from_date"].clip(lower=begins))
    return replace(records, roll=replace(records.roll, spans=spans))
