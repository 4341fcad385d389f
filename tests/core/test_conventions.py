"""One true history, written as each kind of payer writes it and cut into deliveries at random, reads the same."""

import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from claimwatch.core.stays import stays
from tests.plan import admission, deliver, line, span
from tests.site import run_as_admin

START, END = date(2023, 1, 1), date(2023, 12, 31)
MEMBERS = [f"P{number}" for number in range(30)]
SERVICES = {1: "99213", 2: "36415", 3: "80053"}


@dataclass
class Claim:
    claim_id: str
    member: str
    start: date
    nights: int
    """Zero for a visit."""
    payments: list[tuple[date, dict[int, int]]]
    """What each line is paid from each day on. No lines is a void."""

    def rows(self, day, amounts, claim_id=None, **columns):
        make = partial(admission, end=self.start + timedelta(self.nights)) if self.nights else line
        own = {"member": self.member, "start": self.start, "paid_date": day} | columns
        return [
            make(claim_id or self.claim_id, paid=paid, number=n, hcpcs_code=SERVICES[n], **own)
            for n, paid in amounts.items()
        ]

    def changes(self):
        """Each payment's number and day, with the lines before and after it."""
        for number, ((_, before), (day, after)) in enumerate(pairwise([(None, {}), *self.payments])):
            yield number, day, before, after


def true_claims(random):
    for number in range(150):
        # A member's claims are weeks apart, so no two admissions make one stay.
        start = START + timedelta(number // len(MEMBERS) * 40 + random.randrange(20))
        nights = random.choice([0, 0, random.randint(1, 9)])
        day, amounts = start + timedelta(nights + random.randint(1, 20)), {}
        payments = []
        for _ in range(random.choice([1, 1, 2, 3, 4])):
            numbers = random.sample(sorted(SERVICES), random.randint(1, 3))
            amounts = (
                amounts
                | {n: random.randrange(100, 300) for n in {*numbers, *amounts} if n in numbers}
                | ({} if 1 in amounts else {1: 250})
            )
            payments.append((day, dict(sorted(amounts.items()))))
            day += timedelta(random.randint(1, 25))
        yield Claim(
            f"C{number}",
            MEMBERS[number % len(MEMBERS)],
            start,
            nights,
            payments + [(day, {})] * (random.random() < 0.15),
        )


def negated(amounts):
    return {number: -paid for number, paid in amounts.items()}


def differing(amounts, others):
    return {number: paid for number, paid in amounts.items() if others.get(number) != paid}


def restated(claim, number, day, before, after):
    return claim.rows(day, after) if after else claim.rows(day, before, claim_frequency_code=8)


def changed_lines(claim, number, day, before, after):
    changed = differing(after, before)
    return claim.rows(day, changed) if after and 1 not in changed else restated(claim, number, day, before, after)


def replaced(claim, number, day, before, after, names_first=False):
    own, named = (f"{claim.claim_id}-{n}" for n in (number, 0 if names_first else number - 1))
    link = {"claim_frequency_code": 7 if after else 8, "original_claim_id": named} if number else {}
    return claim.rows(day, after or before, own, **link)


def reversed_lines(claim, number, day, before, after):
    return claim.rows(day, negated(differing(before, after))) + claim.rows(day, differing(after, before))


def reversed_under_new_ids(claim, number, day, before, after):
    undone = claim.rows(day, negated(before), f"{claim.claim_id}-{number}R")
    return undone + claim.rows(day, after, f"{claim.claim_id}-{number}")


def differences(claim, number, day, before, after):
    return claim.rows(
        day, {n: after.get(n, 0) - before.get(n, 0) for n in before | after if after.get(n) != before.get(n)}
    )


def totals_on_each_line(claim, number, day, before, after):
    whole = dict.fromkeys(after, sum(after.values())) if claim.nights else after
    return restated(claim, number, day, before, whole)


def as_news(write):
    def rows(claims, after, until):
        return [
            row
            for claim in claims
            for change in claim.changes()
            if after < change[1] <= until
            for row in write(claim, *change)
        ]

    return rows


def as_snapshots(claims, after, until):
    newest = ((claim, [paid for paid in claim.payments if paid[0] <= until][-1:]) for claim in claims)
    # Two claims that are never changed hold the range of every resend open.
    ends = [line(f"end {day}", "P0", day, paid=0) for day in (START, until)]
    return [row for claim, payments in newest for payment in payments for row in claim.rows(*payment)] + ends


def month_end(day):
    return (pd.Timestamp(day) + pd.offsets.MonthEnd(0)).date()


def changed_spans(members, after, until):
    changed = (
        (name, start, end) for name, (start, end) in members.items() if after < start <= until or after < end <= until
    )
    return [span(name, start, end if end <= until else None) for name, start, end in changed]


def member_months(members, after, until):
    months = ((name, day.date()) for name, period in members.items() for day in pd.date_range(*period, freq="MS"))
    return [span(name, day, day) for name, day in months if after < day <= until]


def whole_history(members, after, until):
    return [span(name, start, min(end, month_end(until))) for name, (start, end) in members.items() if start <= until]


# How claims are written, how rosters are, and what the mapping says.
PAYERS = {
    "restated": (as_news(restated), changed_spans, {}),
    "changed lines only": (as_news(changed_lines), member_months, {}),
    "replacements in a chain": (as_news(replaced), whole_history, {}),
    "replacements that name the first": (as_news(partial(replaced, names_first=True)), changed_spans, {}),
    "reversed and repaid": (as_news(reversed_lines), member_months, {}),
    "reversed under new ids": (as_news(reversed_under_new_ids), whole_history, {}),
    "transactions": (as_news(differences), changed_spans, {"rows": "transactions"}),
    "reversals as transactions": (as_news(reversed_lines), changed_spans, {"rows": "transactions"}),
    "totals on each line": (as_news(totals_on_each_line), member_months, {"claim_amounts": ["institutional"]}),
    "full resends": (as_snapshots, whole_history, {}),
}
DOLLARS = """
    select member_id, from_date, paid_amount from core.claims('claims', :day) where paid_amount != 0 order by 1, 2
"""
MONTHS = """
    select member_id, month::date from core.members('claims', :day), generate_series(:start, :day, '1 month') as month
    where enrolment @> month::date order by 1, 2
"""


def read_as(site, payer, claims, members, random):
    write_claims, write_roster, mapping = PAYERS[payer]
    # A year of corrections on so few claims is more than the guard would let through.
    site.overrides["ingest"] = {"changed_floor": 1000, "mappings": [{"table": "medical_claim"} | mapping]}
    shutil.rmtree(site.inbox, ignore_errors=True)
    run_as_admin(site.url, "truncate ledger.file, raw.medical_claim, raw.eligibility, core.build")
    days = [START + timedelta(n) for n in sorted(random.sample(range(30, 360), random.randint(0, 4)))]
    for after, day in pairwise([date.min, *days, END]):
        lines = write_claims(claims, after, day)
        random.shuffle(lines)
        deliver(site, day, lines, write_roster(members, after, day), full=write_claims is as_snapshots)
    with site.snapshot("claims", END) as snapshot:
        found = stays(snapshot)[["member_id", "admitted_at", "discharged_at"]]
    stayed = sorted((member, start.date(), end.date()) for member, start, end in found.itertuples(index=False))
    return site.rows(DOLLARS, day=END), site.rows(MONTHS, start=START, day=END), stayed


def check(site, random):
    claims = list(true_claims(random))
    starts = {name: date(2023, random.choice([1, 1, random.randint(1, 12)]), 1) for name in MEMBERS}
    members = {name: (day, month_end(day + timedelta(random.randrange(600)))) for name, day in starts.items()}
    live = [claim for claim in claims if claim.payments[-1][1]]
    truth = (
        sorted((claim.member, claim.start, sum(claim.payments[-1][1].values())) for claim in live),
        sorted((row["person_id"], row["enrollment_start_date"]) for row in member_months(members, date.min, END)),
        sorted((claim.member, claim.start, claim.start + timedelta(claim.nights)) for claim in live if claim.nights),
    )
    for payer in PAYERS:
        assert read_as(site, payer, claims, members, random) == truth, payer


@pytest.fixture(scope="module")
def site(new_site):
    return new_site()


@settings(max_examples=1, phases=[Phase.generate])
@given(random=st.randoms(use_true_random=True))
def test_every_payer_gives_the_true_dollars_member_months_and_stays(site, random):
    check(site, random)


@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate])
@given(random=st.randoms(use_true_random=True))
def test_many_histories(site, random):
    check(site, random)
