"""Hospital days on the Heritage Health Prize's files: a year of claims, then the next year's days."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.scorers.hospital_days.hhp.features import features, member_years
from claimwatch.scorers.hospital_days.hhp.tables import parts, read_tables
from claimwatch.scorers.hospital_days.model import DaysModel


def examples(snapshot: Snapshot) -> Examples:
    """Y1 to Y2 and Y2 to Y3, for the first part of the members; the files as published are one part."""
    tables = read_tables(snapshot)
    asked = member_years(tables).dropna(subset="days").reset_index(drop=True)
    outcome = np.log1p(asked["days"].to_numpy(float))
    return Examples(
        features(tables, asked), outcome, asked["member_id"], attrition={"labelled member-years": len(asked)}
    )


def scores(snapshot: Snapshot, model: DaysModel) -> pd.DataFrame:
    """The members whom Target.csv asks about, scored from Y3."""
    found = []
    for part in range(parts(snapshot)):
        tables = read_tables(snapshot, part)
        asked = member_years(tables).query("days.isna()")
        found.append(asked[["member_id"]].join(model.explained(features(tables, asked), asked["member_id"])))
    return pd.concat(found, ignore_index=True)
