"""Scores every living, enrolled member, reading and scoring afresh only those with news."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.timeline import DAY, Cutoffs, months_before
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.predictor import DECIMALS
from claimwatch.learning.registry import Model
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.declaration import Scorer
from claimwatch.scorers.members.features import declared, features
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.scorers.members.wording import phrase
from claimwatch.scorers.members.worklist import status_today, worklist
from claimwatch.scorers.parts import windows_end

PROBABILITY = {"count": "admission_probability", "amount": "high_cost_probability"}
"""Where the chance is stored that comes with each kind of score."""
MEMBERS_MONITORED = 10_000
TOO_LITTLE_HISTORY = "too little history: enrolled for under three months of the last year"


def put_member_scores(snapshot: Snapshot, scorer: Scorer, model: Model, writer: ScoreWriter, table: ScoreTable) -> None:
    """The fitted model must have `explained` and `predict`, as a Predictor has."""
    not_before = windows_end(snapshot, model.dated_on)

    def compute(wanted: pd.DataFrame) -> Iterator[pd.DataFrame]:
        columns = ["member_id", "plan_member_id"]
        yield wanted.loc[~wanted["has_history"], columns].assign(score=np.nan, reasons=TOO_LITTLE_HISTORY)
        if len(rows := wanted[wanted["has_history"]]):
            now, month_ago = _features(snapshot, not_before, tuple(rows.index))
            scores = model.fitted.explained(now, rows["member_id"], phrase)
            scores = scores.rename(columns={"probability": PROBABILITY.get(str(scorer.outcome))})
            change = (scores["score"] - model.fitted.predict(month_ago).round(DECIMALS)).round(DECIMALS)
            yield rows[[*columns, "scored_through"]].join(scores).assign(score_change=change.where(rows["had_history"]))

    writer.put_changed(table, model.model_id, worklist(snapshot, not_before).inputs, compute)


def recent_features(snapshot: Snapshot, scorer: Scorer) -> pd.DataFrame:
    """The features at the data date of some of the members who have a score."""
    return declared(_recent_features(snapshot), scorer)


@shared
def _recent_features(snapshot: Snapshot) -> pd.DataFrame:
    enrolment, until = read_enrolment(snapshot), np.datetime64(snapshot.data_date, "s") + DAY
    person = status_today(snapshot)
    scored = np.flatnonzero(person["is_member"] & person["has_history"])
    draw = member_draw(enrolment.ids[scored].to_series(), "monitored")
    enrolment = enrolment.only(np.sort(scored[np.argsort(draw, kind="stable")[:MEMBERS_MONITORED]]))
    records = read_records(snapshot, enrolment, (pd.Timestamp(until) - pd.DateOffset(months=12)).date())
    return features(records, Cutoffs.alike(len(enrolment.ids), until))


@shared
def _features(snapshot: Snapshot, not_before: date, numbers: tuple[int, ...]) -> list[pd.DataFrame]:
    """These members' features now and a month ago."""
    members, listed = np.array(numbers), worklist(snapshot, not_before)
    now, month_ago = listed.now[members], listed.month_ago[members]
    since = months_before(month_ago.until, 12).min().astype("datetime64[D]").item()
    records = read_records(snapshot, read_enrolment(snapshot).only(members), since)
    return [features(records, cutoffs).set_axis(members) for cutoffs in (now, month_ago)]
