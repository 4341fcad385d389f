"""Joins admissions into stays, and labels each stay with what followed it."""

from datetime import date

import numpy as np
import pandas as pd

from claimwatch.core.planned import planned_codes, with_planning
from claimwatch.core.snapshot import Snapshot, shared

WINDOW_DAYS = 30
STILL_IN = "still in hospital"
"""Where an interim bill leaves the patient."""


@shared
def stays(snapshot: Snapshot) -> pd.DataFrame:
    """One row for each stay known to the snapshot, in order of member and start."""
    joined = with_planning(stitch(snapshot.read("core/admissions.sql")), planned_codes(snapshot))
    return label(joined, snapshot.data_date, snapshot.source.run_out_days)


def stitch(admissions: pd.DataFrame) -> pd.DataFrame:
    """One row for each stay. It starts as its first admission does, and ends as the one that ends last."""
    return join(assign_stays(admissions))


def join(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each stay of admissions that have their stay's number, in order of that number."""
    by_stay = rows.groupby("stay", sort=True)
    first = rows.drop_duplicates("stay").set_index("stay")
    is_final = rows["discharged_to"] != STILL_IN
    last = rows.assign(is_final=is_final).sort_values(["stay", "discharged_at", "is_final"], kind="stable")
    last = last.drop_duplicates("stay", keep="last").set_index("stay")
    ending = last.filter(["discharged_at", "discharged_to", "covered_until"])
    joined = first.drop(columns=ending.columns).join(ending).rename(columns={"claim_id": "stay_id"})
    return joined.assign(
        last_claim_id=last["claim_id"],
        admissions=by_stay.size(),
        transfers=(is_final.groupby(rows["stay"]).sum() - 1).clip(lower=0),
        died_at=_death(rows).groupby(rows["stay"]).min(),
    ).reset_index(drop=True)


def assign_stays(admissions: pd.DataFrame) -> pd.DataFrame:
    """The admissions in order, each with the number of its stay."""
    rows = admissions.sort_values(["member_id", "admitted_at", "discharged_at", "claim_id"], ignore_index=True)
    member = pd.Series(pd.factorize(rows["member_id"])[0])
    # An admission that ends before it starts, or starts after a death, joins nothing and nothing joins it.
    apart = (rows["discharged_at"] < rows["admitted_at"]) | _starts_after_death(rows)
    sound, member = rows[~apart], member[~apart]
    # Compare each admission with the earlier one that ends last, which is where its member's stay ends.
    ends_last = sound["discharged_at"] == sound["discharged_at"].groupby(member).cummax()
    before = sound.loc[sound.index.to_series().where(ends_last).ffill()].set_axis(sound.index).shift()
    gap = days_between(before["discharged_at"], sound["admitted_at"])
    both_known = sound["provider_id"].notna() & before["provider_id"].notna()
    elsewhere = both_known & (sound["provider_id"] != before["provider_id"])
    joins = (member == member.shift()) & (
        (sound["admitted_at"] < before["discharged_at"])
        | ((gap <= 1) & (elsewhere | (before["discharged_to"] == "transfer")))
        # A bill between the two may be missing. The limit keeps a last bill that never came from joining years.
        | ((gap <= WINDOW_DAYS) & ~elsewhere & (before["discharged_to"] == STILL_IN))
        | ((gap == 0) & (sound["principal_diagnosis"] == before["principal_diagnosis"]))
    )
    first_of_stay = sound.index.to_series().mask(joins).ffill()
    return rows.assign(stay=first_of_stay.reindex(rows.index).fillna(rows.index.to_series()).astype(int))


def label(stays: pd.DataFrame, data_date: date | None, run_out_days: int) -> pd.DataFrame:
    """Add the exclusion, and whether the stay returned and was readmitted; null while that is not known."""
    backwards = stays["discharged_at"] < stays["admitted_at"]
    after_death = _starts_after_death(stays)
    member = pd.Series(pd.factorize(stays["member_id"])[0], stays.index)
    # A stay with a wrong end still began, and so is a return, unless it began inside an earlier stay.
    inside = stays["admitted_at"] < stays["discharged_at"].groupby(member).cummax().groupby(member).shift()
    real = stays.loc[~after_death & ~(backwards & inside), ["stay_id", "admitted_at", "is_planned"]]
    following = real.astype({"is_planned": "boolean"}).groupby(member).shift(-1).reindex(stays.index)
    days = days_between(stays["discharged_at"], following["admitted_at"])
    died = stays["died_at"].notna() | ((stays["death_date"] <= stays["discharged_at"]) & days.isna())
    still_in = stays["discharged_to"] == STILL_IN
    exclusion = np.select(
        [after_death, backwards, died, still_in, stays["admission_type"] == "newborn"],
        ["starts after death", "ends before it starts", "ends in death", STILL_IN, "newborn"],
        default="",
    )
    returned = (days <= WINDOW_DAYS) & ~still_in
    window_end = stays["discharged_at"].dt.normalize() + pd.Timedelta(days=WINDOW_DAYS)
    is_closed = watched = pd.Series(True, stays.index)
    if data_date:
        is_closed = window_end + pd.Timedelta(days=run_out_days) <= pd.Timestamp(data_date)
        # A death ends coverage but hides no return, and a member with no enrolment on record has none to lose.
        watched = (stays["covered_until"] >= window_end) | (stays["covered_until"] >= stays["death_date"])
        watched |= ~stays["has_enrolment"]
    known = returned | (is_closed & watched & ~still_in)
    return stays.assign(
        exclusion=pd.Series(exclusion, index=stays.index, dtype="str").replace("", None),
        is_closed=is_closed,
        is_observed=is_closed & watched,
        return_stay_id=following["stay_id"].where(returned),
        days_to_return=days.where(returned).astype("Int32"),
        returned=returned.astype("boolean").where(known),
        readmitted=(returned & ~following["is_planned"]).astype("boolean").where(known),
    )


def days_between(earlier: pd.Series, later: pd.Series) -> pd.Series:
    """Calendar days, whatever the times of day."""
    return (later.dt.normalize() - earlier.dt.normalize()).dt.days


def years_between(earlier: pd.Series, later: pd.Series) -> pd.Series:
    """Completed years, as in an age."""
    first, last = (day.dt.year * 10_000 + day.dt.month * 100 + day.dt.day for day in (earlier, later))
    return (last - first) // 10_000


def _death(rows: pd.DataFrame) -> pd.Series:
    return rows["died_at"].fillna(rows["discharged_at"].where(rows["discharged_to"] == "died"))


def _starts_after_death(rows: pd.DataFrame) -> pd.Series:
    died_at = _death(rows)
    death = died_at.groupby(rows["member_id"]).transform("min")
    # An admission that records a death before its own start is the death's stay, unless an earlier one is.
    first_to_die = rows["admitted_at"].where(died_at.notna()).groupby(rows["member_id"]).transform("min")
    return ((rows["admitted_at"] > death) & (rows["admitted_at"] > first_to_die)) | (
        rows["admitted_at"].dt.normalize() > rows["last_alive_on"]
    )
