"""The steps of any member scorer, from its declaration, its label and its candidates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.candidates import Candidate
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.learning.totals import select_amount, select_count
from claimwatch.scorers.members import scoring
from claimwatch.scorers.members.examples import member_examples
from claimwatch.scorers.members.outcome import MemberOutcome
from claimwatch.settings import Settings

SELECT: dict[str, Callable[..., Trained]] = {
    "event": partial(select, centre=True),
    "count": select_count,
    "amount": select_amount,
}


@dataclass(frozen=True)
class MemberSteps(MemberOutcome):
    candidates: Mapping[str, Candidate]

    @property
    def table(self) -> ScoreTable:
        chance = scoring.PROBABILITY.get(str(self.scorer.outcome), "score")
        faults = {
            "has a score below zero or without end": "not (score >= 0 and score < 'infinity')",
            "has a probability out of range": f"{chance} not between 0 and 1",
        }
        return ScoreTable(self.scorer.name, "scores.member", ("member_id",), is_ranked=True, faults=faults)

    def examples(self, snapshot: Snapshot) -> Examples:
        return member_examples(snapshot, self)

    def fit(self, examples: Examples, settings: Settings) -> Trained:
        candidates = self.scorer.candidates(settings, self.candidates)
        trained = SELECT[str(self.scorer.outcome)](examples, candidates, settings.seed)
        card = {"limits": self.scorer.words.limits, "other_baselines": self.scorer.other_baselines}
        return replace(trained, card=trained.card | card)

    def score(self, snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
        scoring.put_member_scores(snapshot, self.scorer, model, writer, self.table)

    def close(self, snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
        writer.close(self.table, model.model_id)

    def recent_features(self, snapshot: Snapshot) -> pd.DataFrame:
        return scoring.recent_features(snapshot, self.scorer)
