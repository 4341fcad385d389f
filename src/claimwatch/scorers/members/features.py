"""Member features at a cutoff, named in the words that reasons use. Windows are whole months back from its end."""

import numpy as np
import pandas as pd
from scipy import sparse

from claimwatch.codes import charlson_index
from claimwatch.core.timeline import DAY, Cutoffs, months_before
from claimwatch.learning.reasons import CIRCUMSTANCE
from claimwatch.scorers.code_sets import pairs
from claimwatch.scorers.declaration import Scorer
from claimwatch.scorers.members.diagnoses import CARDIOVASCULAR, CHAPTERS, CHRONIC, GROUPS
from claimwatch.scorers.members.hcc import hcc_features
from claimwatch.scorers.members.records import CLAIM_TYPES, Records
from claimwatch.scorers.members.status import member_status

QUARTERS = ("in the last 3 months", "4-6 months ago", "7-9 months ago", "10-12 months ago")
EARLIER = len(QUARTERS)
MONTHS = 12
INPATIENT = CLAIM_TYPES.index("inpatient")
AGE_AND_SEX = "age and sex"
EARLIER_INFARCTION = "claims that record an earlier heart attack"
SEXES = ("female", "male")
SUMMARY = {
    "part_a_months": "months of Part A",
    "part_b_months": "months of Part B",
    "hmo_months": "months in an HMO",
    "part_d_months": "months of Part D",
    "inpatient_paid": "inpatient dollars",
    "outpatient_paid": "outpatient dollars",
    "professional_paid": "professional dollars",
}

QUARTERLY_COST = [f"dollars paid {quarter}" for quarter in QUARTERS[:3]]
QUARTERLY_DIAGNOSES = [
    f"claims for {group[0].lower()}{group[1:]} {quarter}" for quarter in QUARTERS[:3] for group in CARDIOVASCULAR
]
YEARLY_CHAPTERS = [f"{name} claims in the last year" for name in CHAPTERS]
YEARLY_CHRONIC = [f"claims for {name} in the last year" for name in CHRONIC]
YEARLY_COST, CONDITIONS = "dollars paid in the last year", "treated in the last year for"
HCC_SCORE, HCC_GROUPS = "logarithm of the HCC score", "HCC group"
RECENT_CONDITIONS = "treated in the last 3 months for"
ADMISSIONS, FIRST_ADMITTED = "admissions in the last year", "first admitted in the last year on"
OPTIONAL = {
    "conditions": [*YEARLY_CHAPTERS, CONDITIONS, RECENT_CONDITIONS, HCC_SCORE, HCC_GROUPS],
    "heart and related": QUARTERLY_DIAGNOSES,
    "only for reasons": [FIRST_ADMITTED],
}
"""The groups that a scorer gets only if it declares them."""


def features(records: Records, cutoffs: Cutoffs) -> pd.DataFrame:
    """One row for each member. Sums are of whole numbers, so that the order of rows cannot change them."""
    person = member_status(records.enrolment, cutoffs)
    claims = _Windows(records.claims, cutoffs, lasts=records.claims["kind"].to_numpy() == INPATIENT)
    fills = _Windows(records.fills, cutoffs)
    dollars = (claims.total("cents") + fills.total("cents")) / 100
    groups, of_the_year = claims.counts(records.groups), claims.of_last(EARLIER, len(records.claims))
    hcc_score, hcc_groups = hcc_features(records.hcc_diagnoses.united(of_the_year), person)
    numbers = {
        "age": person["age"],
        f"{CIRCUMSTANCE}months of history": person["months"],
        YEARLY_COST: _year(dollars),
        **dict(zip(QUARTERLY_COST, dollars.T, strict=False)),
        **_use_of_care(claims, fills),
        **_diagnoses(groups),
        HCC_SCORE: np.log(hcc_score),
        **_spending(claims, fills),
    }
    summary = _last_summary(records.summaries, cutoffs)
    numbers |= {f"{words} in the last full year": summary[name] for name, words in SUMMARY.items()}
    numbers["chronic conditions in the last full year"] = summary["conditions"].str.count(r"[^|]+")
    matrix = np.array([np.asarray(column, np.float32) for column in numbers.values()])
    return pd.DataFrame(matrix.T, columns=list(numbers), copy=False).assign(
        **{
            "sex": pd.Categorical(person["sex"], SEXES),
            AGE_AND_SEX: age_and_sex(person["age"], person["sex"]),
            CONDITIONS: records.conditions.united(of_the_year).tokens(),
            RECENT_CONDITIONS: records.conditions.united(claims.of_last(1, len(records.claims))).tokens(),
            HCC_GROUPS: hcc_groups,
            FIRST_ADMITTED: _first_admitted(claims),
            "chronic condition": summary["conditions"].fillna(""),
        }
    )


def declared(table: pd.DataFrame, scorer: Scorer) -> pd.DataFrame:
    """Of all the features, those that the scorer uses."""
    return table.drop(columns=undeclared(scorer))


def undeclared(scorer: Scorer) -> list[str]:
    return [name for group, names in OPTIONAL.items() if group not in scorer.features for name in names]


def age_and_sex(age: pd.Series, sex: pd.Series) -> pd.Categorical:
    """The cell of an age by sex table. A blank is a value of its own."""
    bands = [*(f"{start}-{start + 9}" for start in range(0, 80, 10)), "80+", "age unknown"]
    sexes = [*SEXES, "sex unknown"]
    band = (age // 10).clip(upper=8).fillna(9).to_numpy(int)
    cell = band * len(sexes) + pd.Index(sexes).get_indexer(sex.astype("str").fillna(sexes[-1]))
    return pd.Categorical.from_codes(cell, [f"{sex}, {band}" for band in bands for sex in sexes])


class _Windows:
    """The rows that their members' cutoffs see, each in its quarter. A fifth holds the earlier rows that last."""

    def __init__(self, rows: pd.DataFrame, cutoffs: Cutoffs, lasts: np.ndarray | bool = False) -> None:
        is_recent = rows["served_on"].to_numpy() >= months_before(cutoffs.until, 12)[rows["member"].to_numpy()]
        self.seen = np.flatnonzero(cutoffs.sees(rows) & (is_recent | lasts))
        self.rows, self.members = rows.iloc[self.seen], len(cutoffs)
        self.member, served_on = self.rows["member"].to_numpy(np.int64), self.rows["served_on"].to_numpy()
        starts = (months_before(cutoffs.until, 3 * (quarter + 1)) for quarter in range(EARLIER))
        self.quarter = np.sum([served_on < start[self.member] for start in starts], axis=0, dtype=np.int8)
        self.days_ago = (cutoffs.until[self.member] - served_on) / DAY
        self.cell = self.member * (EARLIER + 1) + self.quarter

    def total(self, column: str | None = None, where: np.ndarray | bool = True) -> np.ndarray:
        """For each member and quarter, the sum of a column or else the number of rows."""
        weights = (self.rows[column].to_numpy() if column else np.ones(len(self.rows))) * where
        return np.bincount(self.cell, weights, self.members * (EARLIER + 1)).reshape(-1, EARLIER + 1)

    def counts(self, groups: sparse.csr_array) -> np.ndarray:
        """For each member, quarter and group, the number of rows."""
        shape = (self.members * (EARLIER + 1), groups.shape[0])
        cells = sparse.csr_array((np.ones(len(self.seen), np.int16), (self.cell, self.seen)), shape=shape)
        return (cells @ groups).toarray().reshape(self.members, EARLIER + 1, groups.shape[1])

    def by_month(self, column: str, where: np.ndarray | bool = True) -> np.ndarray:
        """For each member and each twelfth of the last year, newest first, the sum of a column."""
        month = ((self.days_ago - 1) * MONTHS // 366).astype(int).clip(max=MONTHS - 1)
        weights = self.rows[column].to_numpy() * (where & (self.quarter < EARLIER))
        return np.bincount(self.member * MONTHS + month, weights, self.members * MONTHS).reshape(-1, MONTHS)

    def of_last(self, quarters: int, rows: int) -> sparse.csr_matrix:
        """For each member, marks their rows of the last quarters among all the rows."""
        recent = self.quarter < quarters
        return pairs(self.member[recent], self.seen[recent], (self.members, rows))

    def days_since(self, where: np.ndarray) -> np.ndarray:
        """For each member, the days since the last such row; blank with none."""
        days = np.full(self.members, np.nan)
        np.fmin.at(days, self.member[where], self.days_ago[where])
        return days


def _year(quarters: np.ndarray) -> np.ndarray:
    return quarters[:, :EARLIER].sum(axis=1)


def _use_of_care(claims: _Windows, fills: _Windows) -> dict[str, np.ndarray]:
    kind, provider = claims.rows["kind"].to_numpy(), claims.rows["provider"].to_numpy()
    recent = np.asarray(claims.quarter < EARLIER)
    is_discharge = claims.rows["nights"].to_numpy() > 0
    admissions, visits = claims.total(where=is_discharge), claims.total("is_care", kind != INPATIENT)
    emergencies, nights = claims.total("is_emergency"), claims.total("nights")
    seen = pd.unique((claims.member << 32 | provider)[recent & (provider >= 0)])
    found = {
        "admissions in the last 3 months": admissions[:, 0],
        ADMISSIONS: _year(admissions),
        "admissions over a year ago": admissions[:, EARLIER],
        "days in hospital in the last 3 months": nights[:, 0],
        "days in hospital in the last year": _year(nights),
        "days since the last discharge": claims.days_since(is_discharge),
        "interim hospital bills in the last 3 months": claims.total("is_care", (kind == INPATIENT) & ~is_discharge)[
            :, 0
        ],
        "emergency claims in the last 3 months": emergencies[:, 0],
        "emergency claims in the last year": _year(emergencies),
        "claims outside hospital in the last 3 months": visits[:, 0],
        "rise in claims on the half-year before": visits[:, :2].sum(axis=1) - visits[:, 2:EARLIER].sum(axis=1),
        "quarters with a claim in the last year": _year(admissions + visits > 0),
        "days since the last claim": claims.days_since(recent),
        "providers seen in the last year": np.bincount(seen >> 32, minlength=claims.members),
        "prescriptions in the last 3 months": fills.total()[:, 0],
        "prescriptions in the last year": _year(fills.total()),
        "prescription dollars in the last year": _year(fills.total("cents")) / 100,
    }
    for number, name in enumerate(CLAIM_TYPES):
        found[f"{name} claims in the last year"] = _year(claims.total("is_care", kind == number))
        found[f"{name} dollars in the last year"] = _year(claims.total("cents", kind == number)) / 100
    return found


def _spending(claims: _Windows, fills: _Windows) -> dict[str, np.ndarray]:
    """Steady spending goes on, and that of one operation does not."""
    is_outside = claims.rows["kind"].to_numpy() != INPATIENT
    monthly = (claims.by_month("cents", is_outside) + fills.by_month("cents")) / 100
    in_order = np.sort(monthly, axis=1)
    return {
        "dollars outside hospital in the last month": monthly[:, 0],
        "dollars outside hospital in the last 3 months": monthly[:, :3].sum(axis=1),
        "dollars outside hospital in the middle one of the last 3 months": np.median(monthly[:, :3], axis=1),
        "dollars outside hospital in the year, less its dearest month": in_order[:, :-1].sum(axis=1),
        "dollars outside hospital in the year, less its 3 dearest months": in_order[:, :-3].sum(axis=1),
        "months with a claim in the last year": (monthly > 0).sum(axis=1),
    }


def _first_admitted(claims: _Windows) -> pd.Series:
    """When the first of the last year's admissions began."""
    rows = claims.rows[(claims.rows["nights"] > 0) & (claims.quarter < EARLIER)]
    began = rows["served_on"] - pd.to_timedelta(rows["nights"], "D")
    return began.groupby(rows["member"]).min().reindex(range(claims.members))


def _diagnoses(groups: np.ndarray) -> dict[str, np.ndarray]:
    quarterly = groups[:, :3, : len(CARDIOVASCULAR)].reshape(len(groups), len(QUARTERLY_DIAGNOSES))
    yearly = _year(groups[:, :, len(CARDIOVASCULAR) :])
    has = dict(zip(CHRONIC, yearly[:, len(CHAPTERS) :].T > 0, strict=True))
    return {
        **dict(zip(QUARTERLY_DIAGNOSES, quarterly.T, strict=True)),
        **dict(zip(YEARLY_CHAPTERS + YEARLY_CHRONIC, yearly.T, strict=True)),
        "Charlson index": charlson_index(has),
        EARLIER_INFARCTION: groups[:, :, GROUPS.index("myocardial infarction")].sum(axis=1),
    }


def _last_summary(summaries: pd.DataFrame, cutoffs: Cutoffs) -> pd.DataFrame:
    seen = summaries[cutoffs.sees(summaries)]
    return seen.drop_duplicates("member", keep="last").set_index("member").reindex(range(len(cutoffs)))
