"""Dated sources take the steps of any member scorer. HHP has no dates, and steps of its own."""

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.scorers.hospital_days import SCORER
from claimwatch.scorers.hospital_days.candidates import ANY_DAY
from claimwatch.scorers.hospital_days.hhp import steps as hhp
from claimwatch.scorers.hospital_days.label import hospital_days
from claimwatch.scorers.members.steps import MemberSteps
from claimwatch.settings import Settings

STEPS = MemberSteps(SCORER, hospital_days, ANY_DAY)
close, recent_features, outcomes = STEPS.close, STEPS.recent_features, STEPS.outcomes


def examples(snapshot: Snapshot) -> Examples:
    return (STEPS.examples if snapshot.source.has_calendar else hhp.examples)(snapshot)


def fit(examples: Examples, settings: Settings) -> Trained:
    return (hhp.fit if examples.predicted_on is None else STEPS.fit)(examples, settings)


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    if snapshot.source.has_calendar:
        STEPS.score(snapshot, model, writer)
    else:
        writer.put_rows(STEPS.table, model.model_id, hhp.scores(snapshot, model.fitted))
