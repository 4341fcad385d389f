"""Trains on closed stays, and scores recent discharges."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from claimwatch.bundle import digest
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
from claimwatch.scorers.readmission.known import when_first_known, when_last_changed
from claimwatch.scorers.readmission.lace import lace
from claimwatch.scorers.readmission.wording import phrase
from claimwatch.scorers.sampling import drawn
from claimwatch.settings import Settings

TABLE = ScoreTable(
    "readmission",
    "scores.readmission",
    ("stay_id", "member_id"),
    is_ranked=True,
    faults={"has a score that is no probability": "score not between 0 and 1"},
)
SHOWN = ["stay_id", "member_id", "plan_member_id", "discharged_at", "days_to_return"]
CANDIDATES = {SCORER.baseline: lace, **CLASSIFIERS}
MONITORED_STAYS = 10_000


@dataclass(frozen=True)
class StayExamples(Examples):
    returns_by_day: list[int] = field(default_factory=list)
    """How many of the readmissions began on each day of the window, from day 0."""

    def digest(self) -> str:
        return digest(super().digest(), self.returns_by_day)


def examples(snapshot: Snapshot) -> StayExamples:
    if snapshot.source.has_calendar:
        admitted = snapshot.read("readmission/admitted.sql")
        most = snapshot.settings.readmission.training_admissions
        snapshot = drawn(snapshot, admitted["member_id"], admitted["admissions"].sum() / most)
    rows, attrition = _trainable(stays(snapshot), snapshot.source.has_calendar)
    known = when_first_known(snapshot, rows)
    table = stay_features(known)
    table = table.dropna(axis="columns", how="all") if len(table) else table
    left_on, outcome = rows["discharged_at"].dt.normalize(), rows["readmitted"].to_numpy(int)
    starts, ends = (left_on, left_on + pd.Timedelta(days=WINDOW_DAYS)) if snapshot.data_date else (None, None)
    days = np.bincount(rows["days_to_return"][outcome > 0].to_numpy(int).clip(min=0), minlength=WINDOW_DAYS + 1)
    return StayExamples(
        table, outcome, rows["member_id"], starts, ends, attrition=attrition, returns_by_day=days.tolist()
    )


def fit(examples: StayExamples, settings: Settings) -> Trained:
    own = settings.readmission
    trained = select(
        examples,
        SCORER.candidates(settings, CANDIDATES),
        settings.seed,
        cross_fit=examples.predicted_on is None,
        aim=aim(settings),
        calibration=own.calibration,
    )
    # One more on each day, so that no day looks safe for want of data.
    to_come = np.cumsum(np.add(examples.returns_by_day, 1)[::-1])[::-1]
    card = {"limits": SCORER.words.limits, "share_to_come": (to_come / to_come[0]).round(4).tolist()}
    return replace(trained, card=trained.card | card)


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    rows = worklist(snapshot)
    if len(rows):
        scores = model.fitted.explained(stay_features(when_last_changed(snapshot, rows)), rows["member_id"], phrase)
        rows = rows[SHOWN].join(scores).assign(is_flagged=scores["score"] >= model.fitted.thresholds(rows["member_id"]))
    writer.put_rows(TABLE, model.model_id, rows)


def close(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    writer.close(TABLE, model.model_id)


def outcomes(snapshot: Snapshot) -> pd.DataFrame:
    """For monitoring: the outcome of each stay that training would count."""
    rows, _ = _trainable(stays(snapshot), snapshot.source.has_calendar)
    return rows[["stay_id", "member_id"]].assign(outcome=rows["readmitted"].astype(int))


def recent_features(snapshot: Snapshot) -> pd.DataFrame:
    """For monitoring: the features of the worklist, or of a sample of it."""
    rows = worklist(snapshot)
    sample = rows.iloc[member_draw(rows["stay_id"], "monitored").argsort()[:MONITORED_STAYS]]
    return stay_features(when_last_changed(snapshot, sample))


def worklist(snapshot: Snapshot) -> pd.DataFrame:
    """The stays to score: without a calendar, all; else the last 30 days' discharges of living, enrolled members."""
    rows = stays(snapshot)
    rows = rows[rows["exclusion"].isna()]
    if not snapshot.data_date:
        return rows
    since = pd.Timestamp(snapshot.data_date) - pd.Timedelta(days=WINDOW_DAYS)
    rows = rows[rows["discharged_at"].dt.normalize().between(since, pd.Timestamp(snapshot.as_of))]
    gone = snapshot.read("readmission/gone.sql", members=rows["member_id"].tolist(), day=snapshot.enrolment_date)
    return rows[~rows["member_id"].isin(gone["member_id"])]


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
            # Whether or not they came back: to keep only the leavers who did would raise the rate.
            "covered to the end of the window": rows["is_observed"],
        }
    left = pd.DataFrame(rules).cummin(axis=1)
    attrition = {"admissions": int(rows["admissions"].sum()), "stays": len(rows)}
    return rows[left.all(axis=1)], attrition | {rule: int(count) for rule, count in left.sum().items()}
