"""Who each member was at a cutoff: their age and sex, and how long they had been enrolled."""

import numpy as np
import pandas as pd

from claimwatch.core.stays import years_between
from claimwatch.core.timeline import DAY, Cutoffs, months_before
from claimwatch.scorers.members.records import Enrolment

FEWEST_MONTHS = 3
DAYS_A_YEAR = 365.25
OLDEST_AGE = 100


def member_status(enrolment: Enrolment, cutoffs: Cutoffs) -> pd.DataFrame:
    """One row for each member. Enrolment is counted over the last year, as that is all that the windows hold."""
    spans = enrolment.spans[cutoffs.knows(enrolment.spans)]
    member = spans["member"].to_numpy()
    start, end, until = spans["from_date"].to_numpy(), spans["until"].to_numpy(), cutoffs.until[member]
    overlap = np.minimum(end, until) - np.maximum(start, months_before(cutoffs.until, 12)[member])
    days = np.bincount(member, (overlap / DAY).clip(min=0), len(cutoffs))
    person = spans.drop_duplicates("member").set_index("member").reindex(range(len(cutoffs)))
    has_died = person["death_date"].to_numpy() <= cutoffs.known_by
    is_enrolled = np.bincount(member, (start < until) & (until <= end), len(cutoffs)) > 0
    return pd.DataFrame(
        {
            "plan_member_id": person["plan_member_id"],
            "is_member": is_enrolled & ~has_died,
            "has_history": days >= (cutoffs.until - months_before(cutoffs.until, FEWEST_MONTHS)) / DAY,
            "months": (days * 12 / DAYS_A_YEAR).round(),
            "age": years_between(person["birth_date"], pd.Series(cutoffs.until - DAY))
            .clip(0, OLDEST_AGE)
            .astype(float),
            "sex": person["sex"],
            "dual_status": person["dual_status"],
        }
    )
