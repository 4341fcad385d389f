"""Over random deliveries of a plan's claims, a date's result depends only on what was known by then."""

import random
from datetime import date, timedelta

import pytest

from claimwatch import scorers
from tests.plan import admission, deliver, line, span
from tests.published import everything, on_date

FIRST = date(2024, 1, 10)
MEMBERS = [f"P{number}" for number in range(250)]
FRAIL = MEMBERS[:30]
DIAGNOSES = ["I214", "J189", "I509", "E119", "N390"]


def random_claim(draw, claim_id, latest, days_back):
    """The frail have most of the admissions, and their diagnoses show it, so that models can beat their baselines."""
    is_admission, end = draw.random() < 0.5, latest - timedelta(draw.randrange(days_back))
    member = draw.choice(FRAIL if is_admission and draw.random() < 0.8 else MEMBERS)
    diagnosis = draw.choice(DIAGNOSES[:2] if member in FRAIL else DIAGNOSES[2:])
    codes = {"diagnosis_code_1": diagnosis, "billing_npi": f"100000000{draw.randrange(4)}"}
    if is_admission:
        return admission(
            claim_id, member, end - timedelta(draw.randrange(8)), end, draw.randrange(3000, 30000), **codes
        )
    return line(claim_id, member, end, paid=draw.randrange(20, 400), **codes)


def random_deliveries(seed):
    """Three years at once, then late, replaced, voided and resent claims, and members who leave or die."""
    draw = random.Random(seed)
    claims = [random_claim(draw, f"C{number}", FIRST, 3 * 365) for number in range(2400)]
    spans = [span(member, birth_date=date(draw.randrange(1935, 1990), 3, 1)) for member in MEMBERS]
    deliveries, day = {FIRST: (claims, spans)}, FIRST
    for number in range(3):
        day += timedelta(draw.randrange(5, 16))
        new = [random_claim(draw, f"D{number}-{n}", day, draw.choice([5, 400])) for n in range(12)]
        changes = [{"paid_amount": 77}, {"claim_frequency_code": 8}, {"diagnosis_code_1": "I214"}, {}]
        old = [claim | draw.choice(changes) for claim in draw.sample(claims, 12)]
        ended = day - timedelta(draw.randrange(250))
        gone = draw.choice(spans) | {"enrollment_end_date": ended, "death_date": draw.choice([None, ended])}
        deliveries[day] = (new + old, [gone])
    return deliveries


@pytest.fixture(scope="module", params=[1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 9))])
def story(request, new_site):
    """A warehouse that got each delivery on its day and was run that night, and what it showed then."""
    deliveries, site, seen = random_deliveries(request.param), new_site(), {}
    for day, (claims, spans) in deliveries.items():
        deliver(site, day, claims, spans)
        site.run("claims", day)
        seen[day] = on_date(site, day)
    return request.param, deliveries, site, seen


def test_every_scorer_takes_part_with_a_trained_model(story):
    _, _, site, seen = story
    assert all(rows for views in seen.values() for rows in views.values())
    used = "select scorer, candidate from reporting.model join reporting.publication using (model_id, scorer)"
    assert {name for name, _ in site.rows(used)} == set(scorers.NAMES)
    assert [name for name, candidate in site.rows(used) if candidate == scorers.scorer(name).baseline] == []


def test_later_data_changes_no_earlier_date(story):
    _, _, site, seen = story
    assert {day: on_date(site, day) for day in seen} == seen


def test_a_rerun_of_any_date_writes_nothing(story):
    _, deliveries, site, _ = story
    before = site.row_versions()
    assert [site.run("claims", day).status for day in deliveries] == ["unchanged"] * len(deliveries)
    assert site.row_versions() == before


def test_the_order_of_runs_and_of_loading_changes_nothing(story, new_site):
    seed, deliveries, in_order, _ = story
    shuffled, days = new_site(), list(deliveries)
    for day in days:
        deliver(shuffled, day, *deliveries[day])
    for day in [days[-1], *random.Random(seed).sample(days[:-1], len(days) - 1)]:
        shuffled.run("claims", day)
    assert everything(shuffled) == everything(in_order)
