"""The member scorers from files to views: published as of a New Year's Day, and judged against that year.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.member_risk [meps | cms_synpuf] [--year YEAR]
"""

import argparse
import os
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from claimwatch import pipeline, scorers
from claimwatch.core.snapshot import Snapshot
from claimwatch.learning import metrics
from claimwatch.learning.totals import high_above
from claimwatch.monitoring.subgroups import AGE_BANDS
from claimwatch.scorers.cost.steps import dollars_paid
from claimwatch.scorers.heart_attack.steps import heart_attacks
from claimwatch.scorers.hospital_days.label import hospital_days
from claimwatch.services.scratch import throwaway_postgres
from claimwatch.settings import Settings

DATA = {"meps": ("claims", 2014), "cms_synpuf": ("cms_synpuf", 2010)}


def published(snapshot: Snapshot, scorer: str) -> pd.DataFrame:
    sql = """
        select risk.*, extract(year from age(risk.as_of, member.birth_date)) as age
        from reporting.member_risk as risk inner join core.members(:source, :as_of) as member using (member_id)
        where scorer = :scorer and score is not null
    """
    return snapshot.read(sql, scorer=scorer).set_index("member_id")


def levels(predicted: pd.Series, actual: pd.Series, age: pd.Series) -> dict[str, str]:
    """Predicted over actual, with its standard error: for everyone, for the predicted top tenth, and by age."""
    bands = pd.cut(age, [*AGE_BANDS.values(), np.inf], right=False, labels=list(AGE_BANDS))
    groups = {"all": age == age, "top tenth": predicted >= predicted.quantile(0.9)}
    groups |= {band: bands == band for band in AGE_BANDS}

    def level(rows: pd.Series) -> str:
        ratio = predicted[rows].sum() / (total := actual[rows].sum())
        return f"{ratio:.2f} ± {np.linalg.norm(predicted[rows] - ratio * actual[rows]) / total:.2f}"

    return {name: level(rows) for name, rows in groups.items() if actual[rows].any()}


def judge(snapshot: Snapshot, year: int) -> None:
    start, end = pd.Timestamp(year, 1, 1), pd.Timestamp(year + 1, 1, 1)
    risk, cost, heart = (published(snapshot, name) for name in ("hospital_days", "cost", "heart_attack"))
    days = hospital_days(snapshot, start, end).reindex(risk.index, fill_value=0)
    dollars = dollars_paid(snapshot, start, end).reindex(cost.index, fill_value=0)
    is_high = dollars > high_above(dollars.to_numpy())
    attack = heart_attacks(snapshot, start, start + pd.DateOffset(months=3)).reindex(heart.index, fill_value=0)
    rows = {
        "any admission": (risk["admission_probability"], days > 0, risk["age"]),
        "days": (risk["score"], days, risk["age"]),
        "dollars": (cost["score"], dollars, cost["age"]),
        "top 5% of cost": (cost["high_cost_probability"], is_high, cost["age"]),
        "heart attack": (heart["score"], attack, heart["age"]),
    }
    print(f"{len(risk):,} members; {(days > 0).sum():,} admitted; {attack.sum()} heart attacks in three months")
    print(
        "Predicted over actual",
        pd.DataFrame({name: levels(*each) for name, each in rows.items()}).to_string(),
        sep="\n",
    )
    ranked = {name: metrics.auroc_interval(actual > 0, score) for name, (score, actual, _) in rows.items()}
    print(pd.DataFrame(ranked).drop(columns="dollars").round(3))
    hcc = snapshot.read("select member_id, score from reporting.member_hcc").set_index("member_id")["score"]
    before = dollars_paid(snapshot, pd.Timestamp(year - 1, 1, 1), start).reindex(cost.index, fill_value=0)
    forecasts = {"cost": cost["score"].to_numpy()}
    # A baseline gets the best straight line through this very year's dollars, which flatters it.
    for name, baseline in {"last year's": before, "HCC score": hcc[cost.index].fillna(hcc.mean())}.items():
        capped = [each.clip(upper=metrics.AMOUNT_CAP) for each in (baseline, dollars)]
        forecasts[name] = np.polyval(np.polyfit(*capped, 1), capped[0])
    table = {name: metrics.amounts(dollars.to_numpy(), each, is_high.to_numpy()) for name, each in forecasts.items()}
    print(pd.DataFrame(table).round(3).to_string())


def main(name: str, year: int | None) -> None:
    source, year = DATA[name][0], year or DATA[name][1]
    scorers.NAMES = tuple(each.name for each in scorers.every_scorer() if each.entity == "member")
    with throwaway_postgres() as server:
        (server.home / source).symlink_to(Path(os.environ["CLAIMWATCH_TEST_DATA"]).absolute() / name)
        settings = Settings(inbox=str(server.home), home=server.home)
        with pipeline.warehouse(server.url("benchmark"), settings) as db:
            print(*pipeline.run(db, settings, source, date(year, 1, 1)).notes.items(), sep="\n")
            with pipeline.loaded(db, settings, source, date(year + 1, 12, 31)) as snapshot:
                judge(snapshot, year)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", choices=DATA, default="meps")
    parser.add_argument("--year", type=int)
    main(*vars(parser.parse_args()).values())
