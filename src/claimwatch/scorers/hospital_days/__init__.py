"""How many days will this member spend in hospital in the next 12 months?"""

from dataclasses import replace

import numpy as np

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.editions import Editions
from claimwatch.history.sheet import Sheet
from claimwatch.learning.candidates import REGRESSORS, simple_regressor
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.scorers.hospital_days import hhp
from claimwatch.scorers.hospital_days.model import DaysModel
from claimwatch.scorers.members import labels
from claimwatch.scorers.members.examples import member_examples
from claimwatch.scorers.members.features import AGE_AND_SEX, QUARTERLY_DIAGNOSES
from claimwatch.scorers.members.scoring import put_member_scores
from claimwatch.settings import Settings

SHEET = Sheet(
    "hospital_days",
    "scores.member",
    ("member_id",),
    is_ranked=True,
    faults={
        "has days out of range": f"score not between 0 and {labels.MOST_DAYS}",
        "has a probability out of range": "admission_probability not between 0 and 1",
    },
)


def examples(snapshot: Snapshot) -> Examples:
    if not snapshot.source.has_calendar:
        return hhp.examples(snapshot)
    most = snapshot.settings.hospital_days.training_members
    found = member_examples(snapshot, labels.hospital_days, 12, QUARTERLY_DIAGNOSES, most)
    assert found.outcome is not None
    return replace(found, outcome=np.log1p(found.outcome))


def fit(examples: Examples, settings: Settings) -> Trained:
    short_list = {name: REGRESSORS[name] for name in settings.hospital_days.candidates}
    trained = select(examples, {AGE_AND_SEX: simple_regressor(AGE_AND_SEX), **short_list}, settings.seed)
    assert examples.outcome is not None
    return replace(trained, fitted=DaysModel.with_admission_curve(trained.fitted, examples.features, examples.outcome))


def score(snapshot: Snapshot, model: Model, editions: Editions) -> None:
    if snapshot.source.has_calendar:
        put_member_scores(snapshot, model, editions, SHEET)
    else:
        editions.put_rows(SHEET, model.model_id, hhp.scores(snapshot, model.fitted))
