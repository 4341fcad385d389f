"""Scores every living, enrolled member, reading and scoring afresh only those with news."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.timeline import DAY, NEVER, Cutoffs, changes, months_before
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.predictor import DECIMALS
from claimwatch.learning.registry import Model
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.declaration import Scorer
from claimwatch.scorers.members.features import declared, features
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.scorers.members.status import member_status

PROBABILITY = {"count": "admission_probability", "amount": "high_cost_probability"}
"""Where the chance is stored that comes with each kind of score."""
MEMBERS_AT_ONCE = 150_000
MEMBERS_MONITORED = 10_000
TOO_LITTLE_HISTORY = "too little history: enrolled for under three months of the last year"


@dataclass(frozen=True)
class Worklist:
    """Who is to be scored, and at which cutoffs. All three are by member number."""

    inputs: pd.DataFrame
    """All that each listed member's row depends on."""
    now: Cutoffs
    month_ago: Cutoffs


def put_member_scores(snapshot: Snapshot, scorer: Scorer, model: Model, writer: ScoreWriter, table: ScoreTable) -> None:
    """The fitted model must have `explained` and `predict`, as a Predictor has."""
    assert snapshot.data_date
    not_before = min(model.dated_on, snapshot.data_date)

    def compute(wanted: pd.DataFrame) -> Iterator[pd.DataFrame]:
        columns = ["member_id", "plan_member_id"]
        yield wanted.loc[~wanted["has_history"], columns].assign(score=np.nan, reasons=TOO_LITTLE_HISTORY)
        wanted = wanted[wanted["has_history"]]
        for start in range(0, len(wanted), MEMBERS_AT_ONCE):
            rows = wanted.iloc[start : start + MEMBERS_AT_ONCE]
            now, month_ago = _features(snapshot, not_before, rows.index.to_numpy())
            scores = model.fitted.explained(now, rows["member_id"])
            scores = scores.rename(columns={"probability": PROBABILITY.get(str(scorer.outcome))})
            change = (scores["score"] - model.fitted.predict(month_ago).round(DECIMALS)).round(DECIMALS)
            yield rows[[*columns, "scored_through"]].join(scores).assign(score_change=change.where(rows["had_history"]))

    writer.put_changed(table, model.model_id, _worklist(snapshot, not_before).inputs, compute)


def recent_features(snapshot: Snapshot, scorer: Scorer) -> pd.DataFrame:
    """The features at the data date of some of the members who have a score."""
    return declared(_recent_features(snapshot), scorer)


@shared
def _recent_features(snapshot: Snapshot) -> pd.DataFrame:
    enrolment, until = read_enrolment(snapshot), np.datetime64(snapshot.data_date, "s") + DAY
    person = _status_today(snapshot)
    scored = np.flatnonzero(person["is_member"] & person["has_history"])
    draw = member_draw(enrolment.ids[scored].to_series(), "monitored")
    enrolment = enrolment.only(np.sort(scored[np.argsort(draw, kind="stable")[:MEMBERS_MONITORED]]))
    records = read_records(snapshot, enrolment, (pd.Timestamp(until) - pd.DateOffset(months=12)).date())
    return features(records, Cutoffs.alike(len(enrolment.ids), until))


@shared
def _worklist(snapshot: Snapshot, not_before: date) -> Worklist:
    enrolment, data_date = read_enrolment(snapshot), np.datetime64(snapshot.data_date, "s")
    news = changes(snapshot).loc[enrolment.ids]
    newest = np.fmax(news["changed_on"].to_numpy(), enrolment.spans.groupby("member")["from_date"].max().to_numpy())
    until = newest.clip(np.datetime64(not_before, "s"), data_date) + DAY
    now = Cutoffs(until, np.full(len(until), NEVER))
    month_ago = Cutoffs(months_before(until, 1), months_before(np.maximum(until, newest), 1))
    today = _status_today(snapshot)
    person, earlier = member_status(enrolment, now), member_status(enrolment, month_ago)
    rows = pd.DataFrame(
        {
            "member_id": enrolment.ids,
            "plan_member_id": today["plan_member_id"],
            "has_history": today["has_history"],
            "had_history": earlier["has_history"],
            "scored_through": until - DAY,
        }
    )
    inputs = rows.join([person.add_suffix(" now"), earlier.add_suffix(" a month ago")])
    inputs = inputs.assign(content=news["content"].to_numpy(), known_by=month_ago.known_by)
    return Worklist(inputs[today["is_member"]], now, month_ago)


def _status_today(snapshot: Snapshot) -> pd.DataFrame:
    """Who is a member on the enrolment date, and whether they have history enough by the data date."""
    enrolment = read_enrolment(snapshot)
    listed, served = (
        member_status(enrolment, Cutoffs.alike(len(enrolment.ids), np.datetime64(day, "s") + DAY))
        for day in (snapshot.enrolment_date, snapshot.data_date)
    )
    return listed.assign(has_history=served["has_history"])


def _features(snapshot: Snapshot, not_before: date, members: np.ndarray) -> list[pd.DataFrame]:
    """These members' features now and a month ago."""
    packed = _packed_features(snapshot, not_before, members.astype(np.int32).tobytes())
    return [feather.read_feather(pa.BufferReader(buffer)).set_axis(members) for buffer in packed]


@shared
def _packed_features(snapshot: Snapshot, not_before: date, numbers: bytes) -> list[pa.Buffer]:
    """Kept for the other scorer. They are mostly zeros, so compressed they take little room."""
    members, worklist = np.frombuffer(numbers, np.int32), _worklist(snapshot, not_before)
    now, month_ago = worklist.now[members], worklist.month_ago[members]
    since = months_before(month_ago.until, 12).min().astype("datetime64[D]").item()
    records = read_records(snapshot, read_enrolment(snapshot).only(members), since)
    sinks = [pa.BufferOutputStream(), pa.BufferOutputStream()]
    for cutoffs, sink in zip((now, month_ago), sinks, strict=True):
        feather.write_feather(features(records, cutoffs), sink, compression="lz4")
    return [sink.getvalue() for sink in sinks]
