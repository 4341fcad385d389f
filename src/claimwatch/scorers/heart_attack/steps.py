"""Trains and scores the chance of a heart attack."""

from dataclasses import replace

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.learning.splits import split
from claimwatch.scorers.heart_attack import SCORER
from claimwatch.scorers.heart_attack.candidates import BASELINE, CANDIDATES
from claimwatch.scorers.members import labels, scoring
from claimwatch.scorers.members.examples import member_examples
from claimwatch.scorers.members.outcome import MemberOutcome
from claimwatch.settings import Settings

OUTCOME = MemberOutcome(SCORER, labels.heart_attacks)
TABLE = ScoreTable(
    "heart_attack",
    "scores.member",
    ("member_id",),
    is_ranked=True,
    faults={"has a score that is no probability": "score not between 0 and 1"},
)

outcomes = OUTCOME.outcomes


def examples(snapshot: Snapshot) -> Examples:
    return member_examples(snapshot, OUTCOME)


def fit(examples: Examples, settings: Settings) -> Trained:
    parts = split(examples, settings.seed)
    if parts and parts.latest is None:
        # The refitted model's level is always set afresh: on thinned rows it drifts from that of the folds.
        parts = replace(parts, latest=np.ones(len(examples.features), bool))
    trained = select(examples, SCORER.candidates(settings, BASELINE | CANDIDATES), settings.seed, parts=parts)
    return replace(trained, card=trained.card | {"limits": SCORER.words.limits})


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    scoring.put_member_scores(snapshot, model, writer, TABLE)


def recent_features(snapshot: Snapshot) -> pd.DataFrame:
    return scoring.recent_features(snapshot, OUTCOME)
