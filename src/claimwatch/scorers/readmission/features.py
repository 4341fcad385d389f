"""A stay's features, from what was known on its prediction date. Their names are the words that reasons use."""

from datetime import date

import numpy as np
import pandas as pd
from scipy import sparse

from claimwatch import codes
from claimwatch.core.planned import planned_codes, with_planning
from claimwatch.core.stays import WINDOW_DAYS, assign_stays, days_between, join, years_between
from claimwatch.learning.reasons import CIRCUMSTANCE
from claimwatch.scorers.code_sets import code_sets, pairs
from claimwatch.scorers.readmission.known import KnownStays, as_known
from claimwatch.scorers.readmission.notes import note_words

LENGTH = "days in hospital"
UNPLANNED = "unplanned admission"
CHARLSON = "Charlson comorbidity index"
EMERGENCIES = "emergency visits in the last 6 months"
NOTES = "notes mention"
DIAGNOSES = ("principal diagnosis", "diagnosis", "diagnosis chapter", "number of diagnoses", "comorbidity", CHARLSON)
SUMMARY = {
    "conditions": "chronic condition",
    "inpatient_paid": "last year's inpatient cost",
    "outpatient_paid": "last year's outpatient cost",
    "professional_paid": "last year's professional cost",
    "part_b_months": "last year's months of Part B",
    "hmo_months": "last year's months in an HMO",
    "part_d_months": "last year's months of Part D",
}
YEAR_DAYS, HALF_YEAR_DAYS = 365, 182
LOOKBACKS = {"30 days": 30, "3 months": 91, "6 months": HALF_YEAR_DAYS, "year": YEAR_DAYS}
OLDEST_AGE = 90  # MIMIC hides greater ages: they read as about 300 in III and as 91 in IV


def stay_features(known: KnownStays) -> pd.DataFrame:
    """One row for each of the stays, with their index."""
    asked = known.stays[["member_id", "seen_on", "seen_as"]].reset_index(drop=True)
    versions = known.admissions[known.admissions["member_id"].isin(asked["member_id"])].reset_index(drop=True)
    history, parts, own = _replay(versions, asked)
    stay = history.iloc[own].reset_index(drop=True)
    asked = asked.assign(row=asked.index, admitted_at=stay["admitted_at"], discharged_at=stay["discharged_at"])
    columns = [
        _member(known, asked),
        _stay(with_planning(stay, planned_codes(known.snapshot))),
        _earlier_stays(history, own),
        _emergencies(known, asked),
        _clinical(versions, stay, parts[own], _since(history, own, YEAR_DAYS, inclusive=True) @ parts),
        _summary(known, asked),
    ]
    if not known.snapshot.source.has_calendar:
        row, version = parts[own].nonzero()
        admitted = pd.DataFrame({"row": row, "claim_id": versions["claim_id"].array[version]})
        back_at = history.groupby("view")["admitted_at"].shift(-1).iloc[own].reset_index(drop=True)
        columns.append(note_words(known.snapshot, admitted, stay["discharged_at"], back_at).to_frame(NOTES))
    return pd.concat(columns, axis=1).set_axis(known.stays.index)


def _replay(versions: pd.DataFrame, asked: pd.DataFrame) -> tuple[pd.DataFrame, sparse.csr_matrix, np.ndarray]:
    """Join a member's admissions into stays afresh for each day asked, from the versions then in force.

    Gives those stays, in order of view and start, a view being a member on a day; the versions that make up each;
    and the place among them of each asked stay.
    """
    asked = asked.assign(view=asked.groupby(["member_id", "seen_on"]).ngroup())
    views = asked[["view", "member_id", "seen_on"]].drop_duplicates("view")
    seen = as_known(versions.drop(columns="diagnoses").assign(version=versions.index), views)
    seen = seen.drop_duplicates(["view", "claim_id"]).assign(member_id=pd.col("view"), last_alive_on=pd.NaT)
    rows = assign_stays(seen)
    rows["stay"] = pd.factorize(rows["stay"], sort=True)[0]
    history = join(rows)
    parts = pairs(rows["stay"].to_numpy(), rows["version"].to_numpy(), (len(history), len(versions)))
    places = rows[["view", "claim_id", "stay"]].rename(columns={"claim_id": "seen_as"})
    return history, parts, asked.merge(places, "left", on=["view", "seen_as"])["stay"].to_numpy(int)


def _since(history: pd.DataFrame, own: np.ndarray, days: int, *, inclusive: bool = False) -> sparse.csr_matrix:
    """For each asked stay, marks the earlier stays that ended at most so many days before it began."""

    def line(column: str) -> np.ndarray:
        """Views one after another on one line of days, so far apart that no window spans two."""
        return history["view"].to_numpy() * 10**7 + history[column].to_numpy("datetime64[D]").astype(int)

    first = np.searchsorted(np.maximum.accumulate(line("discharged_at")), line("admitted_at")[own] - days)
    counts = own + inclusive - first
    rows = np.repeat(np.arange(len(own)), counts)
    return pairs(rows, np.arange(counts.sum()) + (first + counts - counts.cumsum())[rows], (len(own), len(history)))


def _member(known: KnownStays, asked: pd.DataFrame) -> pd.DataFrame:
    member = _one_each(known.read("member", "readmission/members.sql", asked), asked)
    age = years_between(member["birth_date"], asked["admitted_at"])
    enrolled = days_between(member["enrolled_on"], asked["admitted_at"])
    return pd.DataFrame(
        {
            "age": age.clip(upper=OLDEST_AGE),
            "sex": member["sex"].astype("category"),
            # Tells a quiet year from one that went unseen.
            f"{CIRCUMSTANCE}months of history": (enrolled * 12 // YEAR_DAYS).clip(0, 12),
        }
    )


def _stay(stay: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            LENGTH: days_between(stay["admitted_at"], stay["discharged_at"]),
            "admission type": stay["admission_type"].astype("category"),
            UNPLANNED: ~stay["is_planned"] & (stay["admission_type"] != "elective"),
            "discharged to": stay["discharged_to"].astype("category"),
            "transfers within the stay": stay["transfers"],
        }
    )


def _earlier_stays(history: pd.DataFrame, own: np.ndarray) -> pd.DataFrame:
    by_view = history.groupby("view")
    gap = days_between(by_view["discharged_at"].shift(), history["admitted_at"]).to_numpy(float)
    nights = days_between(history["admitted_at"], history["discharged_at"]).clip(lower=1).to_numpy()
    within = {words: _since(history, own, days) for words, days in LOOKBACKS.items()}
    return pd.DataFrame(
        {
            **{f"stays in the last {words}": marks.getnnz(axis=1) for words, marks in within.items()},
            "days in hospital in the last year": within["year"] @ nights,
            "30-day returns in the last year": within["year"] @ (gap <= WINDOW_DAYS).astype(int),
            "stays over a year ago": by_view.cumcount().to_numpy()[own] - within["year"].getnnz(axis=1),
            "days since the last stay": gap[own],
        }
    )


def _emergencies(known: KnownStays, asked: pd.DataFrame) -> pd.DataFrame:
    """Days with a visit, since one visit brings several claims. The visit that led to the stay is not among them."""
    since = asked["admitted_at"].min() - pd.Timedelta(days=HALF_YEAR_DAYS + 1) if len(asked) else date.max
    visits = known.read("claim", "readmission/emergencies.sql", asked, since=since)
    before = days_between(visits["visited_on"], visits["admitted_at"]).between(1, HALF_YEAR_DAYS)
    return (
        visits[before].groupby("row")["visited_on"].nunique().reindex(asked.index, fill_value=0).to_frame(EMERGENCIES)
    )


def _clinical(
    versions: pd.DataFrame, stay: pd.DataFrame, own: sparse.csr_matrix, with_last_year: sparse.csr_matrix
) -> pd.DataFrame:
    diagnoses = code_sets(versions["principal_diagnosis"].fillna("") + " " + versions["diagnoses"].fillna(""))
    procedures = code_sets(versions["procedures"])
    conditions = diagnoses.named_all(codes.charlson_conditions).united(with_last_year)
    return pd.DataFrame(
        {
            "principal diagnosis": code_sets(stay["principal_diagnosis"]).named(codes.diagnosis_group).tokens(),
            "diagnosis": diagnoses.named(codes.diagnosis_group).united(own).tokens(),
            "diagnosis chapter": diagnoses.named(codes.chapter).united(own).tokens(),
            "number of diagnoses": diagnoses.named(lambda code: code or None).united(own).sizes(),
            "comorbidity": conditions.tokens(),
            CHARLSON: codes.charlson_index(conditions.flags(codes.CHARLSON_WEIGHTS)),
            "procedure": procedures.named(codes.describe_procedure).united(own).tokens(),
            "kind of procedure": procedures.named(codes.procedure_group).united(own).tokens(),
        }
    )


def _summary(known: KnownStays, asked: pd.DataFrame) -> pd.DataFrame:
    """The summary of the year before the discharge's. The same year's would describe the return itself."""
    years = known.read("member_year", "readmission/summaries.sql", asked)
    last = _one_each(years[years["year"] == years["discharged_at"].dt.year - 1], asked)
    # Floats whether or not a batch has blanks.
    return last[list(SUMMARY)].astype(dict.fromkeys(list(SUMMARY)[1:], float)).rename(columns=SUMMARY)


def _one_each(known: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    return known.drop_duplicates("row").set_index("row").reindex(asked.index)
