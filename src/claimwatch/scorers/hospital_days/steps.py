"""Trains and scores days in hospital, on dated sources and on HHP."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.predictor import Predictor
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.scorers.hospital_days import SCORER, candidates
from claimwatch.scorers.hospital_days.hhp import candidates as hhp_candidates
from claimwatch.scorers.hospital_days.hhp import years
from claimwatch.scorers.hospital_days.model import DaysModel, admission_curve, chance, in_days
from claimwatch.scorers.members import labels, scoring
from claimwatch.scorers.members.examples import member_examples, population
from claimwatch.scorers.members.outcome import MemberOutcome
from claimwatch.settings import Settings

OUTCOME = MemberOutcome(SCORER, labels.hospital_days)
TABLE = ScoreTable(
    "hospital_days",
    "scores.member",
    ("member_id",),
    is_ranked=True,
    faults={
        "has days out of range": f"score not between 0 and {labels.MOST_DAYS}",
        "has a probability out of range": "admission_probability not between 0 and 1",
    },
)
LEVELS = (2 / 3, 3 / 2)

outcomes = OUTCOME.outcomes


@dataclass(frozen=True)
class DatedExamples(Examples):
    year_on: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The members' features a year after the newest examples, when their windows had just closed."""

    def digest(self) -> str:
        return hashlib.sha256((super().digest() + Examples(self.year_on).digest()).encode()).hexdigest()


def examples(snapshot: Snapshot) -> Examples:
    """The outcome is log(1 + days), so that its root mean squared error is RMSLE."""
    if not snapshot.source.has_calendar:
        return years.examples(snapshot)
    found = member_examples(snapshot, OUTCOME)
    assert found.outcome is not None and found.predicted_on is not None
    year_on = population(snapshot, OUTCOME, OUTCOME.until(found.predicted_on.max()))
    return DatedExamples(**vars(found) | {"outcome": np.log1p(found.outcome), "year_on": year_on})


def fit(examples: Examples, settings: Settings) -> Trained:
    names, seed = settings.hospital_days.candidates, settings.seed
    if isinstance(examples, DatedExamples):
        trained = select(examples, candidates.BASELINES | candidates.named(names), seed)
        level = _level(trained.fitted, examples)
    else:
        short_list = candidates.BASELINES | hhp_candidates.named(names)
        trained, level = select(examples, short_list, seed, parts=years.by_year(examples, seed)), 1.0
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
    card = trained.card | {"metrics": metrics, "level": level, "limits": SCORER.words.limits}
    return Trained(DaysModel(predictor, curve, level), card, held_out)


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    if snapshot.source.has_calendar:
        scoring.put_member_scores(snapshot, model, writer, TABLE)
    else:
        writer.put_rows(TABLE, model.model_id, years.scores(snapshot, model.fitted))


def recent_features(snapshot: Snapshot) -> pd.DataFrame:
    return scoring.recent_features(snapshot, OUTCOME)


def _level(predictor: Predictor, examples: DatedExamples) -> float:
    """What keeps the mean prediction where it was a year before.

    The newest examples are a year old, and prices and coding rise in a year without anyone being sicker.
    """
    assert examples.predicted_on is not None
    newest = examples.features[examples.predicted_on == examples.predicted_on.max()]
    if examples.year_on.empty:
        return 1.0
    then, now = (predictor.predict(features).clip(min=1e-6).mean() for features in (newest, examples.year_on))
    return float(np.clip(then / now, *LEVELS))
