"""Joins matured outcomes to the scores that were first published, and sums them up by month and by subgroup."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Row

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import WINDOW_DAYS
from claimwatch.learning.metrics import calibration_bins, classification, rmse
from claimwatch.learning.totals import high_above
from claimwatch.monitoring.subgroups import by_subgroup, figures
from claimwatch.scorers import scorer
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, identifier

MONTHS_FOR_SUBGROUPS = 12

Cohort = tuple[date | None, pd.DataFrame]
"""A month and its rows: member_id, model_id, predicted_on, score, probability and outcome."""


def update(snapshot: Snapshot, versions: list[Row[Any]]) -> None:
    db, name = snapshot.db, versions[0].scorer
    key = {"source": snapshot.source.name, "scorer": name}
    latest: list[pd.DataFrame] = []
    for month, rows in _stays(snapshot, name) if scorer(name).entity == "stay" else _members(snapshot, versions):
        # Only the months that are still stored are replaced: older ones outlive their scores' retention.
        for table in ("scores.outcome_month", "scores.calibration_month"):
            forget = "delete from :table where (source, scorer) = (:source, :scorer) and month is not distinct from :m"
            execute(db, forget, table=identifier(table), m=month, **key)
        if len(rows):
            least = high_above(rows["outcome"].to_numpy()) if scorer(name).outcome == "amount" else 0
            rows = rows.assign(is_event=rows["outcome"] > least)
            summary = pd.DataFrame([_summary(rows, name)]).assign(model_id=rows["model_id"].mode()[0])
            copy.write(db, "scores.outcome_month", summary.assign(month=month, **key))
            copy.write(db, "scores.calibration_month", _calibration(rows).assign(month=month, **key))
            latest = [*latest, rows][-MONTHS_FOR_SUBGROUPS:]
    execute(db, "delete from scores.subgroup where (source, scorer) = (:source, :scorer)", **key)
    if latest:
        copy.write(db, "scores.subgroup", by_subgroup(snapshot, pd.concat(latest, ignore_index=True)).assign(**key))


def _members(snapshot: Snapshot, versions: list[Row[Any]]) -> Iterator[Cohort]:
    for version in versions:
        rows = scorer(version.scorer).steps.outcomes(snapshot, version.data_date)
        if len(rows):
            where = {"series_id": version.series_id, "edition_id": version.edition_id}
            rows = snapshot.read("monitoring/member_scores.sql", **where).merge(rows, on="member_id")
        origin = {"predicted_on": pd.Timestamp(version.data_date), "model_id": version.model_id}
        yield version.data_date.replace(day=1), rows.assign(**origin)


def _stays(snapshot: Snapshot, name: str) -> Iterator[Cohort]:
    wait = timedelta(days=WINDOW_DAYS + snapshot.source.run_out_days)
    scored = snapshot.read("monitoring/stay_scores.sql", discharged_by=snapshot.data_date and snapshot.data_date - wait)
    if scored.empty:
        return
    rows = scored.merge(scorer(name).steps.outcomes(snapshot), on=["stay_id", "member_id"], how="left")
    if not snapshot.source.has_calendar:
        yield None, rows.dropna(subset="outcome")
        return
    for month, of_month in rows.groupby(rows["predicted_on"].dt.to_period("M")):
        yield month.start_time.date(), of_month.dropna(subset="outcome")


def _summary(rows: pd.DataFrame, name: str) -> dict[str, float]:
    event, probability = rows["is_event"].to_numpy(), rows["probability"].to_numpy()
    summary = figures(rows)
    if "auroc" in summary:
        found = classification(event, probability, threshold=0.5)
        summary |= {figure: found[figure] for figure in ("brier", "calibration_slope")}
    if scorer(name).outcome == "count":
        summary["rmsle"] = rmse(np.log1p(rows["outcome"].to_numpy(float)), np.log1p(rows["score"].to_numpy()))
    return summary


def _calibration(rows: pd.DataFrame) -> pd.DataFrame:
    bins = pd.DataFrame(calibration_bins(rows["is_event"].to_numpy(), rows["probability"].to_numpy()))
    return bins.rename(columns={"rows": "scored"}).assign(bin=bins.index + 1)
