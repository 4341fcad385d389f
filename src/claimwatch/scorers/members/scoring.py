"""Scores every living, enrolled member, reading and scoring afresh only those with news."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter, fingerprints_of
from claimwatch.learning.predictor import DECIMALS
from claimwatch.learning.registry import Model
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.moments import DAY, NEVER, Moments, months_before
from claimwatch.scorers.members.question import Question
from claimwatch.scorers.members.records import read_records, read_roll
from claimwatch.scorers.members.standing import standing

MEMBERS_AT_ONCE = 150_000
MEMBERS_MONITORED = 10_000
TOO_LITTLE_HISTORY = "too little history: enrolled for under three months of the last year"


@dataclass(frozen=True)
class Worklist:
    """Who is to be scored, and at which moments. All three are by member number."""

    rows: pd.DataFrame
    now: Moments
    month_ago: Moments


def put_member_scores(snapshot: Snapshot, model: Model, writer: ScoreWriter, table: ScoreTable) -> None:
    """The fitted model must have `explained` and `predict`, as a Predictor has."""
    assert snapshot.data_date
    dated_on = min(model.dated_on, snapshot.data_date)
    listed = _worklist(snapshot, dated_on).rows

    def compute(new: np.ndarray) -> Iterator[pd.DataFrame]:
        wanted = listed[listed["fingerprint"].isin(new)]
        columns = ["fingerprint", "member_id", "plan_member_id"]
        yield wanted.loc[~wanted["has_history"], columns].assign(score=np.nan, reasons=TOO_LITTLE_HISTORY)
        wanted = wanted[wanted["has_history"]]
        for start in range(0, len(wanted), MEMBERS_AT_ONCE):
            rows = wanted.iloc[start : start + MEMBERS_AT_ONCE]
            now, month_ago = _features(snapshot, dated_on, rows.index.to_numpy())
            scores = model.fitted.explained(now, rows["member_id"])
            change = (scores["score"] - model.fitted.predict(month_ago).round(DECIMALS)).round(DECIMALS)
            yield rows[[*columns, "scored_through"]].join(scores).assign(score_change=change.where(rows["had_history"]))

    writer.put(table, model.model_id, listed["fingerprint"].to_numpy(), compute)


def recent_features(snapshot: Snapshot, question: Question) -> pd.DataFrame:
    """The features at the data date of some of the members who have a score."""
    return _recent_features(snapshot).drop(columns=question.unused)


@shared
def _recent_features(snapshot: Snapshot) -> pd.DataFrame:
    roll, until = read_roll(snapshot), np.datetime64(snapshot.data_date, "s") + DAY
    person = standing(roll, Moments.alike(len(roll.ids), until))
    scored = np.flatnonzero(person["is_member"] & person["has_history"])
    draw = member_draw(roll.ids[scored].to_series(), "monitored")
    roll = roll.only(np.sort(scored[np.argsort(draw, kind="stable")[:MEMBERS_MONITORED]]))
    records = read_records(snapshot, roll, (pd.Timestamp(until) - pd.DateOffset(months=12)).date())
    return features(records, Moments.alike(len(roll.ids), until))


@shared
def _worklist(snapshot: Snapshot, dated_on: date) -> Worklist:
    roll, data_date = read_roll(snapshot), np.datetime64(snapshot.data_date, "s")
    news = _news(snapshot).reindex(roll.ids)
    spans = roll.spans[["known_on", "from_date"]].max(axis=1).groupby(roll.spans["member"]).max()
    newest = np.fmax(news["newest_on"].to_numpy(), spans.to_numpy())
    until = newest.clip(np.datetime64(dated_on, "s"), data_date) + DAY
    now = Moments(until, np.full(len(until), NEVER))
    month_ago = Moments(months_before(until, 1), months_before(np.maximum(until, newest), 1))
    today = standing(roll, Moments.alike(len(until), data_date + DAY))
    person, earlier = standing(roll, now), standing(roll, month_ago)
    rows = pd.DataFrame(
        {
            "member_id": roll.ids,
            "plan_member_id": today["plan_member_id"],
            "has_history": today["has_history"],
            "had_history": earlier["has_history"],
            "scored_through": until - DAY,
        }
    )
    depends_on = pd.concat([rows, person, earlier], axis=1, ignore_index=True).assign(
        versions=news["versions"].to_numpy(np.int64, na_value=0), known_by=month_ago.known_by
    )
    return Worklist(rows.assign(fingerprint=fingerprints_of(depends_on))[today["is_member"]], now, month_ago)


@shared
def _news(snapshot: Snapshot) -> pd.DataFrame:
    return snapshot.read("members/news.sql").astype({"versions": "Int64"}).set_index("member_id")


def _features(snapshot: Snapshot, dated_on: date, members: np.ndarray) -> list[pd.DataFrame]:
    """These members' features now and a month ago."""
    packed = _packed_features(snapshot, dated_on, members.astype(np.int32).tobytes())
    return [feather.read_feather(pa.BufferReader(buffer)).set_axis(members) for buffer in packed]


@shared
def _packed_features(snapshot: Snapshot, dated_on: date, numbers: bytes) -> list[pa.Buffer]:
    """Kept for the other scorer. They are mostly zeros, so compressed they take little room."""
    members, worklist = np.frombuffer(numbers, np.int32), _worklist(snapshot, dated_on)
    now, month_ago = worklist.now[members], worklist.month_ago[members]
    since = months_before(month_ago.until, 12).min().astype("datetime64[D]").item()
    records = read_records(snapshot, read_roll(snapshot).only(members), since)
    sinks = [pa.BufferOutputStream(), pa.BufferOutputStream()]
    for moments, sink in zip((now, month_ago), sinks, strict=True):
        feather.write_feather(features(records, moments), sink, compression="lz4")
    return [sink.getvalue() for sink in sinks]
