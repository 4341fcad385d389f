"""What befell members in an outcome window, which runs from `start` up to, but not including, `until`."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.stays import stitch
from claimwatch.core.timeline import is_live
from claimwatch.scorers.members.diagnoses import NEW_INFARCTION
from claimwatch.scorers.members.records import Enrolment

MOST_DAYS = 15


def hospital_days(snapshot: Snapshot, start: pd.Timestamp, until: pd.Timestamp) -> pd.Series:
    """By member id, for those with any: the nights inside the window, a same-day stay counting one, capped."""
    stays = _stays(snapshot)
    first, last = stays["admitted_at"].dt.normalize(), stays["discharged_at"].dt.normalize()
    last = last.mask(last == first, first + pd.Timedelta(days=1))
    nights = (last.clip(upper=until) - first.clip(lower=start)).dt.days
    return nights[nights > 0].groupby(stays["member_id"]).sum().clip(upper=MOST_DAYS)


def heart_attacks(snapshot: Snapshot, start: pd.Timestamp, until: pd.Timestamp) -> pd.Series:
    """By member id, 1 for those admitted in the window with a new infarction as principal diagnosis."""
    admissions = _admissions(snapshot)
    inside = admissions["admitted_at"].between(start, until, inclusive="left")
    found = admissions[inside & admissions["principal_diagnosis"].str.match(NEW_INFARCTION, na=False)]
    return pd.Series(1, index=found["member_id"].dropna().unique())


def is_watched(enrolment: Enrolment, start: pd.Timestamp, until: pd.Timestamp) -> np.ndarray:
    """Whether each member stayed enrolled to the window's end or to their death, which hides no outcome."""
    spans = enrolment.spans[is_live(enrolment.spans)]
    lasts = (spans["until"] >= until) | (spans["until"] >= spans["death_date"])
    covers = (spans["from_date"] <= start) & (spans["until"] >= start) & lasts
    return np.bincount(spans["member"], covers, len(enrolment.ids)) > 0


@shared
def _admissions(snapshot: Snapshot) -> pd.DataFrame:
    """One that starts after its member's death is a billing error, and no outcome."""
    admissions = snapshot.read("core/admissions.sql")
    return admissions[~(admissions["admitted_at"].dt.normalize() > admissions["last_alive_on"])]


@shared
def _stays(snapshot: Snapshot) -> pd.DataFrame:
    return stitch(_admissions(snapshot))[["member_id", "admitted_at", "discharged_at"]]
