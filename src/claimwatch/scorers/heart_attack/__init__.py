"""Will this member be admitted with a new heart attack in the next three months?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.editions import Editions
from claimwatch.history.sheet import Sheet
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.learning.splits import split
from claimwatch.scorers.heart_attack.candidates import BASELINE, CANDIDATES
from claimwatch.scorers.members import labels, scoring
from claimwatch.scorers.members.examples import member_examples
from claimwatch.scorers.members.features import YEARLY_CHAPTERS
from claimwatch.scorers.members.question import Question
from claimwatch.settings import Settings

QUESTION = Question("heart_attack", labels.heart_attacks, 3, YEARLY_CHAPTERS)
SHEET = Sheet(
    "heart_attack",
    "scores.member",
    ("member_id",),
    is_ranked=True,
    faults={"has a score that is no probability": "score not between 0 and 1"},
)
LIMITS = [
    "Claims hold no blood pressure, cholesterol or ECG. The score orders a call list; it is no clinical risk score.",
    "Only admissions count: a heart attack that kills before hospital is recorded as none.",
    "The event is rare, so most members in the high tier will not have one.",
]

outcomes = QUESTION.outcomes


def examples(snapshot: Snapshot) -> Examples:
    return member_examples(snapshot, QUESTION)


def fit(examples: Examples, settings: Settings) -> Trained:
    short_list = {name: CANDIDATES[name] for name in settings.heart_attack.candidates}
    parts = split(examples, settings.seed)
    if parts and parts.latest is None:
        # The refitted model's level is always set afresh: on thinned rows it drifts from that of the folds.
        parts = replace(parts, latest=np.ones(len(examples.features), bool))
    trained = select(examples, BASELINE | short_list, settings.seed, parts=parts)
    return replace(trained, card=trained.card | {"limits": LIMITS})


def score(snapshot: Snapshot, model: Model, editions: Editions) -> None:
    scoring.put_member_scores(snapshot, model, editions, SHEET)


def recent_features(snapshot: Snapshot) -> pd.DataFrame:
    return scoring.recent_features(snapshot, QUESTION)
