"""Which of HHP's years train, validate and are scored."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.learning.fitting import on_one_blas_thread
from claimwatch.learning.outcomes import TooLittleData, Trained
from claimwatch.learning.selection import select
from claimwatch.learning.splits import Fold, Split, is_mixed, member_group
from claimwatch.scorers.hospital_days.candidates import BASELINES
from claimwatch.scorers.hospital_days.hhp.candidates import named
from claimwatch.scorers.hospital_days.hhp.features import features, member_years
from claimwatch.scorers.hospital_days.hhp.model import MOST_DAYS, DaysModel, admission_curve, chance, in_days
from claimwatch.scorers.hospital_days.hhp.tables import parts, read_tables
from claimwatch.scorers.hospital_days.hhp.wording import phrase
from claimwatch.settings import Settings

LIMITS = [
    "The score is the best guess under RMSLE, which lies well below the mean: do not add scores up to forecast beds.",
    f"Days are capped at {MOST_DAYS}, so it cannot tell a long stay from a very long one.",
]


def examples(snapshot: Snapshot) -> Examples:
    """Y1 to Y2 and Y2 to Y3, for the first part of the members; the files as published are one part."""
    tables = read_tables(snapshot)
    asked = member_years(tables).dropna(subset="days").reset_index(drop=True)
    if asked.empty:
        raise TooLittleData("neither DaysInHospital_Y2.csv nor DaysInHospital_Y3.csv is loaded")
    attrition = {"labelled member-years": len(asked)}
    return Examples(
        features(tables, asked), np.log1p(asked["days"].to_numpy(float)), asked["member_id"], None, None, attrition
    )


@on_one_blas_thread
def fit(examples: Examples, settings: Settings) -> Trained:
    """The outcome is log(1 + days), so that its root mean squared error is RMSLE, by which the prize was judged."""
    short_list = BASELINES | named(settings.hospital_days.candidates)
    trained = select(examples, short_list, settings.seed, parts=by_year(examples, settings.seed))
    held_out, predictor = trained.held_out, trained.fitted
    if held_out is None:  # a baseline with too few events to hold any out
        curve = admission_curve(predictor.predict(examples.features), np.asarray(examples.outcome))
    else:
        curve = admission_curve(held_out["score"].to_numpy(), held_out["outcome"].to_numpy())
        held_out = held_out.assign(
            outcome=np.expm1(held_out["outcome"]).round(),
            score=in_days(held_out["score"].to_numpy()),
            probability=chance(curve, held_out["score"].to_numpy()),
            sex=examples.features["sex"],
        )
    metrics = {
        name: {"rmsle" if metric == "rmse" else metric: value for metric, value in figures.items() if metric != "mae"}
        for name, figures in trained.card["metrics"].items()
    }
    card = trained.card | {"metrics": metrics, "limits": LIMITS}
    return Trained(DaysModel(predictor, curve), card, held_out)


def by_year(examples: Examples, seed: int) -> Split | None:
    """Fit on Y1 to Y2. Half of Y2 to Y3 chooses and calibrates, and the other half is the test."""
    assert examples.member is not None and examples.outcome is not None
    later = examples.features["claims the year before"].notna().to_numpy()
    half = member_group(examples.member, 2, f"split {seed}") == 0
    fit, tune, test = ~later, later & half, later & ~half
    if not all(is_mixed(examples.outcome[rows] > 0) for rows in (fit, tune, test)):
        return None
    return Split([Fold(fit, tune)], test, "Y2 to Y3, after training on Y1 to Y2", later)


def scores(snapshot: Snapshot, model: DaysModel) -> pd.DataFrame:
    """The members whom Target.csv asks about, scored from Y3."""
    found = []
    for part in range(parts(snapshot)):
        tables = read_tables(snapshot, part)
        asked = member_years(tables).query("days.isna()")
        scored = model.explained(features(tables, asked), asked["member_id"], phrase)
        found.append(asked[["member_id"]].join(scored))
    return pd.concat(found, ignore_index=True)
