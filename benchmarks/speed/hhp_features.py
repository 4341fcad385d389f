"""HHP's member-year features from Postgres, beside the same in plain pandas, which the tests also compare with."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sqlalchemy import create_engine

from benchmarks.speed import steps
from benchmarks.speed.harness import AS_OF, Bench, Line, timed
from claimwatch import pipeline
from claimwatch.core.snapshot import Snapshot
from claimwatch.scorers.hospital_days.hhp import feature_names
from claimwatch.scorers.hospital_days.hhp.features import CARERS, CARRIED_OVER, features, member_years
from claimwatch.scorers.hospital_days.hhp.tables import parts, read_tables
from claimwatch.settings import Settings
from claimwatch.sources import hhp

KEY = ["member_id", "year"]


def lines(bench: Bench) -> Iterator[Line]:
    url = bench.warehouse()
    timed(steps.run_through, url, bench.inbox("hhp"), "hhp", "CHECK")
    ours, peer = timed(our_total, url), timed(peer_total, url)
    assert ours.result == peer.result, "the peer worked out other features"
    yield Line("HHP member-year features from Postgres", ours, "read_sql, vectorised groupby", peer)


def our_total(url: str) -> float:
    with pipeline.warehouse(url, Settings()) as db:
        snapshot = Snapshot(db, hhp.SOURCE, Settings(), AS_OF)
        tables = (read_tables(snapshot, part) for part in range(parts(snapshot)))
        return sum(_total(features(each, member_years(each))) for each in tables)


def peer_total(url: str) -> float:
    return _total(with_pandas(url))


def _total(frame: pd.DataFrame) -> float:
    return float(sum(np.nansum(column.to_numpy(), dtype=float) for _, column in frame.select_dtypes("number").items()))


def with_pandas(url: str) -> pd.DataFrame:
    """Indexed by member and year, for a warehouse with one delivery."""
    engine = create_engine(url.replace("postgresql://", "postgresql+psycopg2://"))
    members, claims, drugs, labs, days, target = (
        pd.read_sql(f"select * from raw.{table.name}", engine) for table in hhp.SOURCE.tables
    )
    engine.dispose()
    claims, drugs, labs = (
        rows.assign(
            year=rows["year"].map(feature_names.YEARS), month=rows["dsfs"].map(feature_names.MONTHS).astype(float)
        )
        for rows in (claims, drugs, labs)
    )
    asked = pd.concat([days.assign(year=days["year"] - 2), target.assign(year=2)]).set_index(KEY)
    yearly = pd.concat(
        [_claims(claims), _monthly(drugs, "drug_count", "drugs"), _monthly(labs, "lab_count", "lab tests")], axis=1
    )
    may_be_blank = yearly.filter(regex="(est pay delay|est Charlson|month of the last|last month with)").columns
    sums = dict.fromkeys(yearly.columns.difference(may_be_blank), 0)
    member, year = (asked.index.get_level_values(name) for name in KEY)
    before = yearly[list(CARRIED_OVER)].reindex([member, year - 1]).fillna(sums).set_axis(asked.index)
    person = members.set_index("member_id").reindex(member).set_axis(asked.index)
    age, sex = person["age_band"].map(feature_names.AGES), person["sex"].map(feature_names.SEXES)
    own = {
        "age": age,
        "age is blank": age.isna().astype(float),
        "claims were truncated": asked["claims_truncated"],
        "days in hospital this year": days.assign(year=days["year"] - 1).set_index(KEY)["days"],
        "sex": sex.fillna("unknown"),
        "age and sex": sex.fillna("sex unknown") + ", " + person["age_band"].fillna("age unknown"),
    }
    frames = [yearly.reindex(asked.index).fillna(sums), before[year > 0].add_suffix(" the year before")]
    frames += [pd.DataFrame(own, asked.index), _bags(claims).reindex(asked.index).fillna("")]
    return pd.concat(frames, axis=1)


def _claims(claims: pd.DataFrame) -> pd.DataFrame:
    is_acute = (claims["place"] == "Inpatient Hospital") | (claims["specialty"] == "Emergency")
    by_year = claims.assign(
        delay=claims["pay_delay"].str.rstrip("+").astype(float),
        is_late=claims["pay_delay"] == "162+",
        has_no_provider=claims["provider_id"].isna(),
        stay=claims["length_of_stay"].map(feature_names.STAY_DAYS).fillna(0),
        index=claims["charlson"].map(feature_names.CHARLSON),
        half=np.sign(claims["month"] - 6.5),
        acute_month=claims["month"].where(is_acute),
    ).groupby(KEY)
    figures = {
        "claims": ("record", "size"),
        **{name: (column, "nunique") for column, name in (CARERS | feature_names.DISTINCT).items()},
        "suppressed stays": ("stay_suppressed", "sum"),
        "claims with no provider": ("has_no_provider", "sum"),
        "total pay delay": ("delay", "sum"),
        "shortest pay delay": ("delay", "min"),
        "longest pay delay": ("delay", "max"),
        "claims with a top-coded pay delay": ("is_late", "sum"),
        "days of stays": ("stay", "sum"),
        "days of the longest stay": ("stay", "max"),
        "lowest Charlson index": ("index", "min"),
        "highest Charlson index": ("index", "max"),
        "rise in claims over the year": ("half", "sum"),
        "month of the last claim": ("month", "max"),
        "month of the last inpatient or emergency claim": ("acute_month", "max"),
    }
    found, cell = by_year.agg(**figures), by_year.ngroup()
    counts = (
        cell.groupby([cell, claims[column].fillna("")])
        .size()
        .unstack(fill_value=0)
        .set_axis(found.index)
        .reindex(columns=[*names, ""], fill_value=0)
        .set_axis([*names.values(), feature_names.BLANK[column]], axis=1)
        for column, names in feature_names.COUNTED.items()
    )
    return pd.concat([found, *counts], axis=1)


def _monthly(rows: pd.DataFrame, column: str, name: str) -> pd.DataFrame:
    count = rows[column].str.rstrip("+").astype(int)
    rows = rows.assign(count=count, is_top=rows[column].str.endswith("+"), rise=count * np.sign(rows["month"] - 6.5))
    figures = {
        name: ("count", "sum"),
        f"months with {name}": ("count", "size"),
        f"fewest {name} in a month": ("count", "min"),
        f"most {name} in a month": ("count", "max"),
        f"months with top-coded {name}": ("is_top", "sum"),
        f"rise in {name} over the year": ("rise", "sum"),
        f"last month with {name}": ("month", "max"),
    }
    return rows.groupby(KEY).agg(**figures)


def _bags(claims: pd.DataFrame) -> pd.DataFrame:
    procedure = claims["procedure_group"].map(feature_names.PROCEDURES).fillna("no procedure")
    tokens = {f"ids of {name}": claims[column] for column, name in CARERS.items()}
    tokens["pair"] = (
        procedure + " for " + claims["condition_group"].map(feature_names.CONDITIONS).fillna("no condition")
    )
    distinct = {name: claims[KEY].assign(token=each + "|").dropna().drop_duplicates() for name, each in tokens.items()}
    return pd.DataFrame({name: rows.groupby(KEY)["token"].sum().str[:-1] for name, rows in distinct.items()})
