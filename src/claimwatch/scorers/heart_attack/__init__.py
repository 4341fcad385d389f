"""Will this member be admitted with a new heart attack in the next three months?"""

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.editions import Editions
from claimwatch.history.sheet import Sheet
from claimwatch.learning.candidates import CLASSIFIERS, simple_classifier
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.scorers.members import labels
from claimwatch.scorers.members.examples import member_examples
from claimwatch.scorers.members.features import AGE_AND_SEX, YEARLY_CHAPTERS
from claimwatch.scorers.members.scoring import put_member_scores
from claimwatch.settings import Settings

SHEET = Sheet(
    "heart_attack",
    "scores.member",
    ("member_id",),
    is_ranked=True,
    faults={"has a score that is no probability": "score not between 0 and 1"},
)


def examples(snapshot: Snapshot) -> Examples:
    most = snapshot.settings.heart_attack.training_members
    return member_examples(snapshot, labels.heart_attacks, 3, YEARLY_CHAPTERS, most)


def fit(examples: Examples, settings: Settings) -> Trained:
    short_list = {name: CLASSIFIERS[name] for name in settings.heart_attack.candidates}
    return select(examples, {AGE_AND_SEX: simple_classifier(AGE_AND_SEX), **short_list}, settings.seed)


def score(snapshot: Snapshot, model: Model, editions: Editions) -> None:
    put_member_scores(snapshot, model, editions, SHEET)
