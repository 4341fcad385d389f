"""Trains on closed stays, and scores recent discharges."""

from dataclasses import replace

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import STILL_IN, WINDOW_DAYS, stays
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.candidates import CLASSIFIERS
from claimwatch.learning.examples import Examples
from claimwatch.learning.metrics import Aim
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.readmission import SCORER
from claimwatch.scorers.readmission.features import stay_features
from claimwatch.scorers.readmission.knowledge import when_first_known, when_last_changed
from claimwatch.scorers.readmission.lace import lace
from claimwatch.settings import Settings

TABLE = ScoreTable(
    "readmission",
    "scores.readmission",
    ("stay_id",),
    is_ranked=True,
    faults={"has a score that is no probability": "score not between 0 and 1"},
)
SHOWN = ["stay_id", "member_id", "plan_member_id", "discharged_at", "days_to_return"]
CANDIDATES = {SCORER.baseline: lace, **CLASSIFIERS}
IN_TIME = "known within the window, in time to act on"
MONITORED_STAYS = 10_000


def examples(snapshot: Snapshot) -> Examples:
    moments = when_first_known(snapshot, stays(snapshot))
    rows, attrition = _trainable(moments.stays, snapshot.source.has_calendar)
    table = stay_features(replace(moments, stays=rows))
    table = table.dropna(axis="columns", how="all") if len(table) else table
    dates = [rows["seen_on"], rows["discharged_at"] + pd.Timedelta(days=WINDOW_DAYS)] if snapshot.data_date else []
    return replace(Examples(table, rows["readmitted"].to_numpy(int), rows["member_id"], *dates), attrition=attrition)


def fit(examples: Examples, settings: Settings) -> Trained:
    own = settings.readmission
    trained = select(
        examples,
        SCORER.candidates(settings, CANDIDATES),
        settings.seed,
        cross_fit=examples.predicted_on is None,
        aim=aim(settings),
        calibration=own.calibration,
    )
    return replace(trained, card=trained.card | {"limits": SCORER.words.limits})


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    rows = worklist(snapshot)
    scores = model.fitted.explained(stay_features(when_last_changed(snapshot, rows)), rows["member_id"])
    is_flagged = scores["score"] >= model.fitted.thresholds(rows["member_id"])
    writer.put_rows(TABLE, model.model_id, rows[SHOWN].join(scores).assign(is_flagged=is_flagged))


def outcomes(snapshot: Snapshot) -> pd.DataFrame:
    """For monitoring: the outcome of each stay that training would count."""
    rows, _ = _trainable(when_first_known(snapshot, stays(snapshot)).stays, snapshot.source.has_calendar)
    return rows[["stay_id"]].assign(outcome=rows["readmitted"].astype(int))


def recent_features(snapshot: Snapshot) -> pd.DataFrame:
    """For monitoring: the features of the worklist, or of a sample of it."""
    rows = worklist(snapshot)
    sample = rows.iloc[member_draw(rows["stay_id"], "monitored").argsort()[:MONITORED_STAYS]]
    return stay_features(when_last_changed(snapshot, sample))


def worklist(snapshot: Snapshot) -> pd.DataFrame:
    """The stays to score: those discharged in the last 30 days or, without a calendar, all."""
    rows = stays(snapshot)
    rows = rows[rows["exclusion"].isna()]
    if not snapshot.data_date:
        return rows
    since = pd.Timestamp(snapshot.data_date) - pd.Timedelta(days=WINDOW_DAYS)
    return rows[rows["discharged_at"].dt.normalize().between(since, pd.Timestamp(snapshot.as_of))]


def aim(settings: Settings) -> Aim:
    return Aim(settings.readmission.capacity, settings.readmission.target_recall)


def _trainable(rows: pd.DataFrame, has_calendar: bool) -> tuple[pd.DataFrame, dict[str, int]]:
    """The stays to train on, and how many were left after each rule."""
    rules = {
        "not starting after death": rows["exclusion"] != "starts after death",
        "not ending before they start": rows["exclusion"] != "ends before it starts",
        "not ending in death": rows["exclusion"] != "ends in death",
        "discharged": rows["exclusion"] != STILL_IN,
        "not a newborn's": rows["exclusion"].isna(),
    }
    if has_calendar:
        rules |= {
            "with the window and its run-out closed": rows["is_closed"],
            # Of stays outside enrolment only those that returned have a label, which would raise the rate.
            "enrolled at discharge": rows["covered_until"].notna() | ~rows["has_enrolment"],
            "covered to the end of the window, or back": rows["readmitted"].notna(),
            IN_TIME: rows["wait"] <= WINDOW_DAYS,
            "not yet back when first known": ~(rows["days_to_return"].astype(float) < rows["wait"]),
        }
    left = pd.DataFrame(rules).cummin(axis=1)
    attrition = {"admissions": int(rows["admissions"].sum()), "stays": len(rows)}
    return rows[left.all(axis=1)], attrition | {rule: int(count) for rule, count in left.sum().items()}
