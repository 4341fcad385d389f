"""HHP's features, a row for each member and year. Months count from the member's first claim of the year."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.scorers.hospital_days.hhp import feature_names
from claimwatch.scorers.hospital_days.hhp.tables import Tables
from claimwatch.scorers.members.features import AGE_AND_SEX, age_and_sex

YEARS = len(feature_names.YEARS)
CARERS = {"provider_id": "providers", "vendor": "vendors", "pcp": "primary care physicians"}
CARER_IDS = [f"ids of {name}" for name in CARERS.values()]
CARRIED_OVER = (
    "claims",
    "providers",
    "claims with place Inpatient Hospital",
    "claims with specialty Emergency",
    "claims for pregnancy",
    "days of stays",
    "highest Charlson index",
    "drugs",
    "lab tests",
)
Columns = dict[str, np.ndarray]


def member_years(tables: Tables) -> pd.DataFrame:
    """Who is asked about: member_id, year (of claims, from 0), claims_truncated, and the next year's days if known.

    Without Target.csv, the last year's members are those with a claim in it.
    """
    labelled = tables.days.assign(year=tables.days["year"] - 2)
    last = tables.target
    if last.empty:
        last = tables.claims.loc[tables.claims["year"] == "Y3", ["member_id"]].drop_duplicates()
    rows = pd.concat([rows.astype({"member_id": "str"}) for rows in (labelled, last.assign(year=YEARS - 1))])
    return rows.sort_values(["year", "member_id", "days"]).drop_duplicates(["year", "member_id"], ignore_index=True)


def features(tables: Tables, asked: pd.DataFrame) -> pd.DataFrame:
    """One row for each member-year asked about, from that year and the one before."""
    ids = pd.Index(asked["member_id"].unique())
    member, year = ids.get_indexer(asked["member_id"]), asked["year"].to_numpy()
    cell = year * len(ids) + member
    claims = _Rows(tables.claims, ids)
    pairs = {name: claims.distinct(_codes(claims.rows[name])) for name in CARERS}
    yearly = {
        **_counts(claims),
        **{CARERS[name]: np.bincount(cells, minlength=claims.size) for name, (cells, _) in pairs.items()},
        **_claim_figures(claims),
        **_monthly_counts(_Rows(tables.drugs, ids), "drug_count", "drugs"),
        **_monthly_counts(_Rows(tables.labs, ids), "lab_count", "lab tests"),
    }
    person = tables.members.astype("str").sort_values(["age_band", "sex"]).drop_duplicates("member_id")
    person = person.set_index("member_id").reindex(asked["member_id"]).set_axis(asked.index)
    age, sex = (
        person["age_band"].map(feature_names.AGES).astype(float),
        person["sex"].map(feature_names.SEXES).astype("str"),
    )
    numbers = {
        "age": age,
        "age is blank": age.isna(),
        "claims were truncated": asked["claims_truncated"],
        **{name: column[cell] for name, column in yearly.items()},
        **{
            f"{name} the year before": np.where(year > 0, yearly[name][cell - len(ids)], np.nan)
            for name in CARRIED_OVER
        },
        "days in hospital this year": _days_this_year(tables.days, asked),
    }
    matrix = np.array([np.asarray(column, np.float32) for column in numbers.values()])
    bags = {
        f"ids of {CARERS[name]}": _bags(*pair, claims.rows[name].cat.categories, claims.size)
        for name, pair in pairs.items()
    }
    bags["pair"] = _condition_pairs(claims)
    return pd.DataFrame(matrix.T, asked.index, list(numbers), copy=False).assign(
        sex=sex.fillna("unknown").astype("category"),
        **{AGE_AND_SEX: age_and_sex(age, sex)},
        **{name: pd.array(bag.take(cell), "str") for name, bag in bags.items()},
    )


class _Rows:
    """A table's rows, each in the cell of its member and year. Rows of other members go to a last, spare cell."""

    def __init__(self, rows: pd.DataFrame, ids: pd.Index) -> None:
        self.rows, self.size = rows, YEARS * len(ids) + 1
        member = ids.get_indexer(rows["member_id"].cat.categories)[_codes(rows["member_id"])]
        year = self.numbers("year", feature_names.YEARS.get).astype(np.int64)
        self.cell = np.where(member >= 0, year * len(ids) + member, self.size - 1)

    def numbers(self, column: str, number: Callable[[str], Any]) -> np.ndarray:
        """Each row's value as a number, worked out once for each category. A blank is NaN."""
        values = self.rows[column]
        return np.array([*map(number, values.cat.categories), np.nan], np.float32)[_codes(values)]

    def count(self, where: np.ndarray) -> np.ndarray:
        return np.bincount(self.cell[where], minlength=self.size)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.cell, np.nan_to_num(values, posinf=0, neginf=0), self.size)

    def extreme(self, which: np.ufunc, values: np.ndarray) -> np.ndarray:
        found = np.full(self.size, np.nan, np.float32)
        which.at(found, self.cell, values)
        return found

    def distinct(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cells and codes of the distinct pairs of the two, in order, without blanks."""
        keys = np.sort((self.cell << 32 | codes)[codes >= 0])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return keys >> 32, keys & 0xFFFFFFFF


def _codes(values: pd.Series) -> np.ndarray:
    return values.cat.codes.to_numpy()


def _places(values: pd.Series, vocabulary: Mapping[str, str]) -> np.ndarray:
    """Each value's place in the vocabulary; a blank comes after them all."""
    return np.append(pd.Index(list(vocabulary)).get_indexer(values.cat.categories), len(vocabulary))[_codes(values)]


def _top_code_as_number(text: str) -> int:
    return int(text.removesuffix("+"))


def _counts(claims: _Rows) -> Columns:
    found = {"claims": np.bincount(claims.cell, minlength=claims.size)}
    for column, names in feature_names.COUNTED.items():
        keys = _places(claims.rows[column], names) * claims.size + claims.cell
        counts = np.bincount(keys, minlength=(len(names) + 1) * claims.size).astype(np.int32).reshape(-1, claims.size)
        found |= dict(zip([*names.values(), feature_names.BLANK[column]], counts, strict=True))
        if column in feature_names.DISTINCT:
            found[feature_names.DISTINCT[column]] = np.count_nonzero(counts[:-1], axis=0)
    return found


def _claim_figures(claims: _Rows) -> Columns:
    rows, highest, lowest = claims.rows, partial(claims.extreme, np.fmax), partial(claims.extreme, np.fmin)
    delay, month = claims.numbers("pay_delay", _top_code_as_number), claims.numbers("dsfs", feature_names.MONTHS.get)
    stay, charlson = (
        claims.numbers("length_of_stay", feature_names.STAY_DAYS.get),
        claims.numbers("charlson", feature_names.CHARLSON.get),
    )
    is_acute = ((rows["place"] == "Inpatient Hospital") | (rows["specialty"] == "Emergency")).to_numpy()
    return {
        "suppressed stays": claims.count((rows["stay_suppressed"] == 1).to_numpy()),
        "claims with no provider": claims.count(_codes(rows["provider_id"]) < 0),
        "total pay delay": claims.total(delay),
        "shortest pay delay": lowest(delay),
        "longest pay delay": highest(delay),
        "claims with a top-coded pay delay": claims.count((rows["pay_delay"] == "162+").to_numpy()),
        "days of stays": claims.total(stay),
        "days of the longest stay": np.nan_to_num(highest(stay)),
        "lowest Charlson index": lowest(charlson),
        "highest Charlson index": highest(charlson),
        "rise in claims over the year": claims.total(np.sign(month - 6.5)),
        "month of the last claim": highest(month),
        "month of the last inpatient or emergency claim": highest(np.where(is_acute, month, np.float32("nan"))),
    }


def _monthly_counts(table: _Rows, column: str, name: str) -> Columns:
    counts, month = table.numbers(column, _top_code_as_number), table.numbers("dsfs", feature_names.MONTHS.get)
    return {
        name: table.total(counts),
        f"months with {name}": table.count(counts > 0),
        f"fewest {name} in a month": np.nan_to_num(table.extreme(np.fmin, counts)),
        f"most {name} in a month": np.nan_to_num(table.extreme(np.fmax, counts)),
        f"months with top-coded {name}": table.total(table.numbers(column, lambda text: text.endswith("+"))),
        f"rise in {name} over the year": table.total(counts * np.sign(month - 6.5)),
        f"last month with {name}": table.extreme(np.fmax, month),
    }


def _days_this_year(days: pd.DataFrame, asked: pd.DataFrame) -> np.ndarray:
    """The label of the year before is known by the end of this one."""
    known = days.astype({"member_id": "str"}).groupby(["member_id", days["year"] - 1])["days"].max()
    return known.reindex(pd.MultiIndex.from_frame(asked[["member_id", "year"]])).to_numpy(float)


def _condition_pairs(claims: _Rows) -> pa.Array:
    """The distinct pairs of a condition and a procedure. Training keeps the frequent ones."""
    conditions, procedures = (
        [*feature_names.CONDITIONS.values(), "no condition"],
        [*feature_names.PROCEDURES.values(), "no procedure"],
    )
    codes = _places(claims.rows["condition_group"], feature_names.CONDITIONS) * len(procedures)
    codes += _places(claims.rows["procedure_group"], feature_names.PROCEDURES)
    names = pd.Index([f"{procedure} for {condition}" for condition in conditions for procedure in procedures])
    return _bags(*claims.distinct(codes), names, claims.size)


def _bags(cells: np.ndarray, codes: np.ndarray, tokens: pd.Index, size: int) -> pa.Array:
    """For each cell, its tokens separated by |."""
    offsets = np.append(0, np.bincount(cells, minlength=size).cumsum())
    text = pa.chunked_array([pa.array(tokens.astype("str"), pa.large_string())]).combine_chunks()
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, text.take(codes)), pa.scalar("|", pa.large_string()))
