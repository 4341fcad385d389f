"""What counts as a member's cost. The steps are those of any member scorer."""

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.candidates import LOG_MEANS, simple_log_mean
from claimwatch.scorers.cost import SCORER
from claimwatch.scorers.members.features import HCC_SCORE, YEARLY_COST
from claimwatch.scorers.members.steps import MemberSteps


def dollars_paid(snapshot: Snapshot, start: pd.Timestamp, until: pd.Timestamp) -> pd.Series:
    """By member id, for those with any: what was paid for the window's claims and prescriptions."""
    return snapshot.read("cost/paid.sql", start=start.date(), until=until.date()).set_index("member_id")["dollars"]


BASELINES = {SCORER.baseline: simple_log_mean(YEARLY_COST), "HCC score": simple_log_mean(HCC_SCORE)}
STEPS = MemberSteps(SCORER, dollars_paid, BASELINES | LOG_MEANS)
examples, fit, score, close = STEPS.examples, STEPS.fit, STEPS.score, STEPS.close
recent_features, outcomes = STEPS.recent_features, STEPS.outcomes
