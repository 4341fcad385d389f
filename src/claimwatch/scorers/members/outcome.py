"""What a member scorer asks, and how members answered it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.timeline import DAY
from claimwatch.scorers.declaration import Scorer
from claimwatch.scorers.members.features import OPTIONAL
from claimwatch.scorers.members.labels import is_watched
from claimwatch.scorers.members.records import Enrolment, read_enrolment


@dataclass(frozen=True)
class MemberOutcome:
    scorer: Scorer
    label: Callable[[Snapshot, pd.Timestamp, pd.Timestamp], pd.Series]

    @property
    def months(self) -> int:
        return self.scorer.months

    @property
    def unused(self) -> list[str]:
        return [name for group, names in OPTIONAL.items() if group not in self.scorer.features for name in names]

    def until(self, start: pd.Timestamp) -> pd.Timestamp:
        return start + pd.DateOffset(months=self.months)

    def last_closed(self, snapshot: Snapshot) -> pd.Timestamp:
        """The latest start of a window that has closed, with its run-out, by the data date."""
        closed_until = pd.Timestamp(snapshot.data_date) + DAY - pd.Timedelta(days=snapshot.source.run_out_days)
        return closed_until - pd.DateOffset(months=self.months)

    def answers(self, snapshot: Snapshot, enrolment: Enrolment, start: pd.Timestamp) -> np.ndarray:
        """Each member's outcome in the window from a day; NaN for one who lost coverage with no event."""
        outcome = self.label(snapshot, start, self.until(start)).reindex(enrolment.ids, fill_value=0).to_numpy(float)
        return np.where((outcome > 0) | is_watched(enrolment, start, self.until(start)), outcome, np.nan)

    def outcomes(self, snapshot: Snapshot, predicted_on: date) -> pd.DataFrame:
        """What followed the scores of a data date: member_id and outcome. Empty while the window is open."""
        start = pd.Timestamp(predicted_on) + DAY
        if start > self.last_closed(snapshot):
            return pd.DataFrame({"member_id": pd.Series(dtype="str"), "outcome": pd.Series(dtype=float)})
        enrolment = read_enrolment(snapshot)
        return pd.DataFrame({"member_id": enrolment.ids, "outcome": self.answers(snapshot, enrolment, start)}).dropna()
