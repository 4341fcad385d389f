"""The queue, what decisions teach it, and the money that comes back."""

from decimal import Decimal

import pytest

from claimwatch.errors import UsageError
from claimwatch.reporting.reviews import Entry, record
from tests.plan import deliver, line, span
from tests.reporting.test_reviews import edit, exported, read_back

FIRST, NEXT = "2024-02-01", "2024-02-02"
QUEUE = "select claim_id from reporting.claim_queue order by position"
RECOVERY = "select claim_id, identified_amount, recovered_amount, live_claim_id from reporting.recovery order by 1"


def copied(name, paid, start="2024-01-10"):
    return [line(f"{name}{end}", name, start, paid=paid) for end in ("", " copy")]


@pytest.fixture(scope="module")
def queued(new_site):
    site = new_site()
    copies = [*copied("large", 100), *copied("old", 100, "2020-06-01"), *copied("small", 20)]
    copies += [row for number in range(4) for row in copied(f"P{number}", 90 - number)]
    usual = [line(f"V{day}", "usual", f"2024-01-{day:02}") for day in range(1, 21)]
    members = [span(member) for member in dict.fromkeys(row["person_id"] for row in copies + usual)]
    deliver(
        site, FIRST, [*copies, *usual, line("late", "dead", paid=70)], [*members, span("dead", death_date="2024-01-01")]
    )
    site.run("claims", FIRST)
    return site


@pytest.fixture
def plan(queued, copy_of):
    return copy_of(queued, own_inbox=True)


def decide(site, decision, *claims, amount=None):
    with site.connect() as db:
        record(db, [Entry("here", "claim", claim, decision, amount=amount) for claim in claims], "analyst")


def queue(site):
    return [claim_id.removesuffix(" copy") for (claim_id,) in site.rows(QUEUE)]


def test_the_queue_is_in_order_of_dollars_within_its_limits_which_train_no_model(plan):
    assert queue(plan) == ["large", "P0", "P1", "P2", "P3", "late"]
    plan.overrides = {"claim_anomaly": {"minimum_amount": 95, "look_back_days": 2000}}
    plan.run("claims", FIRST)
    assert queue(plan) == ["large", "old"]
    assert plan.value("select count(*) from reporting.model where scorer = 'claim_anomaly'") == 1


def test_a_kind_that_is_dismissed_sinks_from_the_next_date_on(plan):
    decide(plan, "dismissed", "P0 copy", "P1 copy", "P2 copy")
    assert queue(plan) == ["large", "P3", "late"]
    plan.run("claims", NEXT)
    assert queue(plan) == ["late", "large", "P3"]
    decide(plan, "reopened", "P0 copy")
    weights = "select as_of::text, kind, reviewed, weight from reporting.claim_queue_weight"
    assert plan.rows(weights) == [(NEXT, "Duplicate", 3, Decimal("0.625"))]


def test_a_confirmed_claim_is_followed_through_voids_replacements_and_refunds(plan):
    decide(plan, "confirmed", "large copy", "P1 copy", "P2 copy", "P3 copy")
    decide(plan, "confirmed", "P0 copy", amount=Decimal(60))
    replaces = {"claim_frequency_code": 7, "hcpcs_code": "99212"}
    later = [
        line("large copy", "large", claim_frequency_code=8),
        line("R1", "P0", paid=50, original_claim_id="P0 copy", **replaces),
        line("R2", "P0", paid=30, original_claim_id="R1", **replaces),
        line("P1 copy", "P1", paid=-9),
        line("P2 copy", "P2", paid=95, **replaces),
        line("P3 copy", "P3", claim_frequency_code=8),
        line("P3 anew", "P3", paid=80, hcpcs_code="99212"),
    ]
    deliver(plan, NEXT, later)
    plan.run("claims", NEXT)
    decide(plan, "confirmed", "P1 copy")
    assert plan.rows(RECOVERY) == [
        ("P0 copy", 60, 60, "R2"),
        ("P1 copy", 89, 9, "P1 copy"),
        ("P2 copy", 88, 0, "P2 copy"),
        ("P3 copy", 87, 7, "P3 anew"),
        ("large copy", 100, 100, None),
    ]


def test_an_amount_comes_from_the_exported_queue_or_the_command(plan):
    book = exported(plan)
    edit(book, "claim_queue", "claim_id", "large copy", decision="confirmed", decision_amount=40.5)
    assert read_back(plan, book) == {"recorded": 1}
    assert plan.cli("review", "confirmed", "--claim", "large copy", "--amount", "$45").returncode == 0
    assert read_back(plan, book) == {"unchanged": 1}
    assert plan.rows(RECOVERY) == [("large copy", 45, 0, "large copy")]
    for decision, amount, fault in [("dismissed", 5, "only a confirmed"), ("confirmed", 101, "more than the claim")]:
        with pytest.raises(UsageError, match=fault):
            decide(plan, decision, "large copy", amount=Decimal(amount))
