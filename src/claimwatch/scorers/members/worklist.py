"""Who is on the member lists, and the cutoffs of each one's history. Only news of a member moves theirs."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot, shared
from claimwatch.core.timeline import DAY, NEVER, Cutoffs, changes, months_before
from claimwatch.scorers.members.records import read_enrolment
from claimwatch.scorers.members.status import member_status


@dataclass(frozen=True)
class Worklist:
    """Who is to be scored, and at which cutoffs. All three are by member number."""

    inputs: pd.DataFrame
    """All that each listed member's row depends on."""
    now: Cutoffs
    month_ago: Cutoffs


@shared
def worklist(snapshot: Snapshot, not_before: date) -> Worklist:
    """A member's history ends on the day of their last news, but no earlier than `not_before`."""
    enrolment, data_date = read_enrolment(snapshot), np.datetime64(snapshot.data_date, "s")
    news = changes(snapshot).loc[enrolment.ids]
    newest = np.fmax(news["changed_on"].to_numpy(), enrolment.spans.groupby("member")["from_date"].max().to_numpy())
    until = newest.clip(np.datetime64(not_before, "s"), data_date) + DAY
    now = Cutoffs(until, np.full(len(until), NEVER))
    month_ago = Cutoffs(months_before(until, 1), months_before(np.maximum(until, newest), 1))
    today = status_today(snapshot)
    person, earlier = member_status(enrolment, now), member_status(enrolment, month_ago)
    rows = pd.DataFrame(
        {
            "member_id": enrolment.ids,
            "plan_member_id": today["plan_member_id"],
            "has_history": today["has_history"],
            "had_history": earlier["has_history"],
            "scored_through": until - DAY,
        }
    )
    inputs = rows.join([person.add_suffix(" now"), earlier.add_suffix(" a month ago")])
    inputs = inputs.assign(content=news["content"].to_numpy(), known_by=month_ago.known_by)
    return Worklist(inputs[today["is_member"]], now, month_ago)


def status_today(snapshot: Snapshot) -> pd.DataFrame:
    """Who is a member on the enrolment date, and whether they have history enough by the data date."""
    enrolment = read_enrolment(snapshot)
    listed, served = (
        member_status(enrolment, Cutoffs.alike(len(enrolment.ids), np.datetime64(day, "s") + DAY))
        for day in (snapshot.enrolment_date, snapshot.data_date)
    )
    return listed.assign(has_history=served["has_history"])
