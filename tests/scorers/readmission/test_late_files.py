"""How often the files come does not change the model."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from claimwatch.scorers.readmission import steps
from tests.plan import admission, deliver, span

BEGINS, ENDS = date(2024, 1, 1), date(2024, 6, 30)
MEMBERS = [f"P{number}" for number in range(60)]


def admissions():
    """A year of history, and then half a year in which discharges fall on Mondays, to keep the nights few."""
    draw = np.random.default_rng(0)
    for number, (week, member) in enumerate(draw.integers((-52, 0), (26, len(MEMBERS)), (400, 2)).tolist()):
        end = BEGINS + timedelta(weeks=week)
        yield admission(f"C{number}", MEMBERS[member], end - timedelta(1 + member % 5), end)


def test_nightly_monthly_and_quarterly_files_give_one_model(new_site):
    lines, found = list(admissions()), []
    for period in ("D", "M", "Q"):
        site, deliveries = new_site(), {}
        for line in lines:
            due = pd.Period(line["claim_end_date"], period).end_time.date()
            deliveries.setdefault(max(due, BEGINS - timedelta(1)), []).append(line)
        deliver(site, BEGINS - timedelta(1), spans=map(span, MEMBERS))
        for day, own in deliveries.items():
            deliver(site, day, own)
        with site.snapshot("claims", ENDS) as snapshot:
            found.append(steps.examples(snapshot))
    nightly = found[0]
    assert nightly.outcome[nightly.predicted_on >= pd.Timestamp(BEGINS)].sum() > 10
    assert {examples.digest() for examples in found} == {nightly.digest()}
