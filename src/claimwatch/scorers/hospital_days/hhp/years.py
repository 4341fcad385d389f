"""Which of HHP's years train, validate and are scored."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.splits import Fold, Split, is_mixed, member_group
from claimwatch.scorers.hospital_days.hhp.features import features, member_years
from claimwatch.scorers.hospital_days.hhp.tables import parts, read_tables
from claimwatch.scorers.hospital_days.model import DaysModel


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
        found.append(asked[["member_id"]].join(model.explained(features(tables, asked), asked["member_id"])))
    return pd.concat(found, ignore_index=True)
