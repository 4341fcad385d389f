"""What counts as a day in hospital."""

import pandas as pd

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.stays import stitch
from claimwatch.scorers.members.outcome import admissions


def hospital_days(snapshot: Snapshot, start: pd.Timestamp, until: pd.Timestamp) -> pd.Series:
    """By member id, for those with any: the nights inside the window, a same-day stay counting one."""
    stays = _stays(snapshot)
    first, last = stays["admitted_at"].dt.normalize(), stays["discharged_at"].dt.normalize()
    last = last.mask(last == first, first + pd.Timedelta(days=1))
    nights = (last.clip(upper=until) - first.clip(lower=start)).dt.days
    return nights[nights > 0].groupby(stays["member_id"]).sum()


@shared
def _stays(snapshot: Snapshot) -> pd.DataFrame:
    return stitch(admissions(snapshot))[["member_id", "admitted_at", "discharged_at"]]
