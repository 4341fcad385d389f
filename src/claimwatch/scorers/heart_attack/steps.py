"""What counts as a heart attack. The steps are those of any member scorer."""

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.scorers.heart_attack import SCORER
from claimwatch.scorers.heart_attack.candidates import BASELINE, CANDIDATES
from claimwatch.scorers.members.outcome import admissions
from claimwatch.scorers.members.steps import MemberSteps

NEW_INFARCTION = r"9:410\d[01]$|10:I2[12]"
"""Matches from a code's start. A fifth digit of 2 is later care for the same attack, and 412 and I25.2 are old ones."""


def heart_attacks(snapshot: Snapshot, start: pd.Timestamp, until: pd.Timestamp) -> pd.Series:
    """By member id, 1 for those admitted in the window with a new infarction as principal diagnosis."""
    rows = admissions(snapshot)
    inside = rows["admitted_at"].between(start, until, inclusive="left")
    return pd.Series(
        1, rows["member_id"][inside & rows["principal_diagnosis"].str.match(NEW_INFARCTION, na=False)].unique()
    )


STEPS = MemberSteps(SCORER, heart_attacks, BASELINE | CANDIDATES)
examples, fit, score, close = STEPS.examples, STEPS.fit, STEPS.score, STEPS.close
recent_features, outcomes = STEPS.recent_features, STEPS.outcomes
