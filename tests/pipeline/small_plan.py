"""A plan just large enough to train on: two years of stays at first, then a few more with each delivery."""

from datetime import date, timedelta

from tests.plan import admission, deliver, line, span
from tests.published import CURRENT_VIEWS, rows_of

MEMBERS, ADMITTED = 50, 30
FIRST = "2024-01-01"


def stays(name, first_day, count, every):
    """Members take turns. Every fifth stay is followed by a return, and every seventh is for a heart attack."""
    for n in range(count):
        start, member = first_day + timedelta(days=n * every), f"P{n % ADMITTED}"
        end, diagnosis = start + timedelta(days=1 + n % 4), "I214" if n % 7 == 6 else "J189"
        yield admission(f"{name}-{n}", member, start, end, paid=9000 + 37 * n, diagnosis_code_1=diagnosis)
        yield line(f"{name}-{n}-visit", f"P{n % MEMBERS}", start, paid=80 + n % 23)
        if n % 5 == 0 and count > 5:
            yield admission(f"{name}-{n}-return", member, start + timedelta(days=9), start + timedelta(days=11))


def first_delivery(site):
    members = [span(f"P{n}", birth_date=f"19{40 + n}-05-17") for n in range(MEMBERS)]
    deliver(site, FIRST, stays("H", date(2021, 10, 7), 90, every=9), members)


def later_delivery(site, day):
    deliver(site, day, stays(day, date.fromisoformat(day) - timedelta(days=8), 4, every=1))


def current(site):
    """A backfill may find that a claim was flagged earlier; nothing else in these views may move."""
    return {view: rows_of(site, view, without=["first_flagged_on"]) for view in CURRENT_VIEWS}
