"""Joins admissions into stays, and labels each stay with what followed it."""

from datetime import date

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot

WINDOW_DAYS = 30


def stays(snapshot: Snapshot) -> pd.DataFrame:
    """One row for each stay known to the snapshot, in order of member and start."""
    return label(stitch(snapshot.read("core/admissions.sql")), snapshot.data_date, snapshot.source.run_out_days)


def stitch(admissions: pd.DataFrame) -> pd.DataFrame:
    """One row for each stay. It starts as its first admission does, and ends as the one that ends last."""
    rows = assign_stays(admissions)
    by_stay = rows.groupby("stay", sort=True)
    first = rows.drop_duplicates("stay").set_index("stay")
    last = rows.sort_values(["stay", "discharged_at"], kind="stable").drop_duplicates("stay", keep="last")
    ending = last.set_index("stay")[["discharged_at", "discharged_to", "covered_until"]]
    joined = first.drop(columns=ending.columns).join(ending).rename(columns={"claim_id": "stay_id"})
    return joined.assign(
        admissions=by_stay.size(),
        died_at=by_stay["died_at"].min(),
        trainable_on=by_stay["trainable_on"].max(),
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
        | ((gap == 0) & (sound["principal_diagnosis"] == before["principal_diagnosis"]))
    )
    first_of_stay = sound.index.to_series().mask(joins).ffill()
    return rows.assign(stay=first_of_stay.reindex(rows.index).fillna(rows.index.to_series()).astype(int))


def label(stays: pd.DataFrame, data_date: date | None, run_out_days: int) -> pd.DataFrame:
    """Add the exclusion, and whether the stay returned and was readmitted; null while that is not known."""
    backwards = stays["discharged_at"] < stays["admitted_at"]
    after_death = _starts_after_death(stays)
    real = stays[~backwards & ~after_death]
    following = real.groupby("member_id")[["admitted_at", "admission_type"]].shift(-1).reindex(stays.index)
    days = days_between(stays["discharged_at"], following["admitted_at"])
    died = (
        stays["died_at"].notna()
        | (stays["discharged_to"] == "died")
        | ((stays["death_date"] <= stays["discharged_at"]) & days.isna())
    )
    exclusion = np.select(
        [after_death, backwards, died, stays["admission_type"] == "newborn"],
        ["starts after death", "ends before it starts", "ends in death", "newborn"],
        default="",
    )
    returned = days <= WINDOW_DAYS
    known = returned | _watched_to_the_end(stays, data_date, run_out_days)
    return stays.assign(
        exclusion=pd.Series(exclusion, index=stays.index, dtype="str").replace("", None),
        days_to_return=days.where(returned).astype("Int32"),
        returned=returned.astype("boolean").where(known),
        readmitted=(returned & (following["admission_type"] != "elective")).astype("boolean").where(known),
    )


def days_between(earlier: pd.Series, later: pd.Series) -> pd.Series:
    """Calendar days, whatever the times of day."""
    return (later.dt.normalize() - earlier.dt.normalize()).dt.days


def _starts_after_death(rows: pd.DataFrame) -> pd.Series:
    died_at = rows["died_at"].fillna(rows["discharged_at"].where(rows["discharged_to"] == "died"))
    death = died_at.groupby(rows["member_id"]).transform("min")
    # An admission that records a death before its own start is the death's stay, unless an earlier one is.
    first_to_die = rows["admitted_at"].where(died_at.notna()).groupby(rows["member_id"]).transform("min")
    return ((rows["admitted_at"] > death) & (rows["admitted_at"] > first_to_die)) | (
        rows["admitted_at"].dt.normalize() > rows["last_alive_on"]
    )


def _watched_to_the_end(stays: pd.DataFrame, data_date: date | None, run_out_days: int) -> pd.Series | bool:
    if data_date is None:
        return True
    window_end = stays["discharged_at"].dt.normalize() + pd.Timedelta(days=WINDOW_DAYS)
    closed = window_end + pd.Timedelta(days=run_out_days) <= pd.Timestamp(data_date)
    # A death ends coverage but hides no return.
    return closed & ((stays["covered_until"] >= window_end) | (stays["covered_until"] >= stays["death_date"]))
