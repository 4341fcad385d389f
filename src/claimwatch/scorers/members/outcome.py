"""What befell members in an outcome window, and for how much of it each was observed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from scipy.stats import CensoredData, ecdf

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.timeline import DAY, is_live
from claimwatch.learning.splits import member_draw
from claimwatch.scorers.declaration import Scorer
from claimwatch.scorers.members.records import Enrolment, read_enrolment

FEWEST_MONTHS_CLOSED = 9
"""A longer window trains from then on, as a censored example."""

Label = Callable[[Snapshot, pd.Timestamp, pd.Timestamp], pd.Series]
"""By member id, the outcomes other than zero from a day up to, but not including, another."""


@dataclass(frozen=True)
class MemberOutcome:
    scorer: Scorer
    label: Label

    def until(self, start: pd.Timestamp) -> pd.Timestamp:
        return start + pd.DateOffset(months=self.scorer.months)

    def closed_part(self, snapshot: Snapshot, start: pd.Timestamp) -> pd.Timestamp:
        """The end of the window if it has closed, and else that of its first nine months."""
        is_closed = self.until(start) <= closed_until(snapshot)
        return self.until(start) if is_closed else start + pd.DateOffset(months=FEWEST_MONTHS_CLOSED)

    def observed(self, snapshot: Snapshot, enrolment: Enrolment, start: pd.Timestamp) -> pd.DataFrame:
        """By member number, the `outcome` in the closed part of the window, and the `share` observed."""
        until = self.closed_part(snapshot, start)
        outcome = self.label(snapshot, start, until).reindex(enrolment.ids, fill_value=0).to_numpy(float)
        share = days_observed(enrolment, start, until) / (self.until(start) - start).days
        return pd.DataFrame({"member_id": enrolment.ids, "outcome": outcome, "share": share})

    def outcomes(self, snapshot: Snapshot, predicted_on: date) -> pd.DataFrame:
        """The member_id and outcome of those observed for the whole window after a data date, once it has closed."""
        start = pd.Timestamp(predicted_on) + DAY
        if self.until(start) > closed_until(snapshot):
            return pd.DataFrame({"member_id": pd.Series(dtype="str"), "outcome": pd.Series(dtype=float)})
        return self.observed(snapshot, read_enrolment(snapshot), start).query("share == 1").drop(columns="share")


def closed_until(snapshot: Snapshot) -> pd.Timestamp:
    """The first day whose run-out has not passed by the data date."""
    return pd.Timestamp(snapshot.data_date) + DAY - pd.Timedelta(days=snapshot.source.run_out_days)


def days_observed(enrolment: Enrolment, start: pd.Timestamp, until: pd.Timestamp) -> np.ndarray:
    """Each member's enrolled days in a window. It must not depend on what befell them, death included.

    After a death the outcome is known to be nothing. But to count all who die as observed to the end would favour
    them over those who might leave, so the day that each would have left is drawn, by hash, from the Kaplan-Meier
    curve of enrolment.
    """
    spans, members = enrolment.spans[is_live(enrolment.spans)], len(enrolment.ids)
    inside = (spans["until"].clip(upper=until) - spans["from_date"].clip(lower=start)).dt.days.clip(lower=0)
    days = np.bincount(spans["member"], inside, members)
    ends_in_death = (spans["until"] >= spans["death_date"]) & (spans["until"] >= start) & (spans["until"] < until)
    died = np.bincount(spans["member"], ends_in_death & (spans["from_date"] <= start), members) > 0
    stayed = np.bincount(spans["member"], (spans["from_date"] <= start) & (spans["until"] > start), members) > 0
    if died.any():
        seen = CensoredData.right_censored(days[stayed | died], died[stayed | died])
        staying = ecdf(seen).sf.evaluate(np.arange(-1, (until - start).days))
        draw = member_draw(enrolment.ids[died].to_series(), "would have stayed")
        days[died] = np.searchsorted(-staying[1:], -draw * staying[days[died].astype(int)]).clip(min=days[died])
    return days


@shared
def admissions(snapshot: Snapshot) -> pd.DataFrame:
    """Those that can be an outcome. One that starts after its member's death is a billing error."""
    rows = snapshot.read("core/admissions.sql")
    return rows[~(rows["admitted_at"].dt.normalize() > rows["last_alive_on"])]
