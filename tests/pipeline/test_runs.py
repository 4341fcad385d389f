"""Runs for several dates, and what reporting.freshness says of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from claimwatch import pipeline
from claimwatch.errors import Blocked, UsageError
from claimwatch.scorers import scorers_of
from claimwatch.scorers.claim_anomaly import steps as claim_anomaly
from claimwatch.scorers.readmission import steps as readmission
from tests.pipeline.small_plan import current, first_delivery, later_delivery
from tests.plan import deliver, line, span
from tests.published import everything

DAYS = [f"2024-01-{day}" for day in range(10, 15)]
TONIGHT = "2024-01-20"


def test_a_backfill_newest_first_beside_the_nightly_run_equals_runs_in_order(new_site):
    in_order, backfilled = new_site(), new_site()
    for site in (in_order, backfilled):
        first_delivery(site)
    for day in [*DAYS, TONIGHT]:
        for site in (in_order, backfilled):
            later_delivery(site, day)
        in_order.run("claims", day)
    with ThreadPoolExecutor() as pool:
        nightly = pool.submit(backfilled.run, "claims", TONIGHT)
        backfilled.run("claims", DAYS[-1])
        nightly.result()
    newest = current(backfilled)
    for day in reversed(DAYS[:-1]):
        backfilled.run("claims", day)
    assert everything(backfilled) == everything(in_order)
    assert current(backfilled) == newest
    trainings = backfilled.rows("select scorer, dated_on::text, outcome from reporting.model_training order by 1")
    assert trainings == [(scorer, "2024-01-01", "trained") for scorer in sorted(scorers_of("claims"))]


@pytest.mark.parametrize(("quiet_days", "limit", "is_stale"), [(7, 7, False), (8, 7, True), (400, None, False)])
def test_a_source_is_stale_once_it_has_been_quiet_for_longer_than_its_setting(new_site, quiet_days, limit, is_stale):
    site = new_site(operations={"stale_after_days": {"claims": limit} if limit else {}})
    today = datetime.now(UTC).date()
    deliver(site, today - timedelta(days=quiet_days), [line("C1")], [span()])
    deliver(site, today + timedelta(days=30), [line("C2")])
    site.run("claims", today, pipeline.Step.INGEST)
    assert site.rows("select quiet_days, is_stale from reporting.freshness") == [(quiet_days, is_stale)]


def test_a_misspelt_source_is_not_left_unwatched(new_site):
    with pytest.raises(UsageError, match="names clams, which is no source"):
        new_site(operations={"stale_after_days": {"clams": 2}}).run("claims")


def test_what_stops_a_source_shows_until_a_run_of_that_date_or_a_later_one_gets_through(plan):
    bad = plan.put("claims/2024-01-05/medical_claim.csv", "no,such,columns\n1,2,3\n")
    with pytest.raises(Blocked):
        plan.run("claims", "2024-01-06")
    plan.run("claims", "2024-01-04")
    [(as_of, problem)] = plan.rows("select as_of, problem from reporting.freshness")
    assert as_of == date(2024, 1, 4)
    assert problem.startswith("claims/2024-01-05/medical_claim.csv is blocked")
    bad.unlink()
    plan.run("claims", "2024-01-06")
    assert plan.value("select problem from reporting.freshness") is None


@pytest.mark.parametrize(("module", "sheet"), [(claim_anomaly, "CLAIMS"), (readmission, "TABLE")])
def test_one_scorer_s_bad_scores_leave_no_scorer_s_rows_behind(site, monkeypatch, module, sheet):
    first_delivery(site)
    with monkeypatch.context() as patch:
        patch.setattr(module, sheet, replace(getattr(module, sheet), faults={"is all wrong": "true"}))
        with pytest.raises(Blocked, match="is all wrong"):
            site.run("claims", "2024-01-02")
    assert site.rows("select from scores.claim union all select from scores.readmission") == []
    assert site.rows("select check_name from ledger.check_result where stage = 'scores' and not passed") == [
        ("is all wrong",)
    ]
    assert site.run("claims", "2024-01-02").status == "published"
