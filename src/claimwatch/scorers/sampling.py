"""Bounds the memory and time of training, by learning from some of a large plan's members."""

import math

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.splits import member_draw


def drawn(snapshot: Snapshot, members: pd.Series, times_too_many: float) -> Snapshot:
    """Of as many of the members as may train. They are halved, so that the same are drawn month after month."""
    if times_too_many <= 1:
        return snapshot
    share = 0.5 ** math.ceil(math.log2(times_too_many))
    return snapshot.of(sorted(members[member_draw(members, f"sample {snapshot.settings.seed}") < share]))
