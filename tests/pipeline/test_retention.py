from datetime import UTC, date, datetime, timedelta

import pytest

from claimwatch.pipeline import Step, retention
from tests.pipeline.small_plan import first_delivery, later_delivery
from tests.plan import admission, deliver, line, span
from tests.published import everything
from tests.site import run_as_admin

DAYS = ("2024-01-02", "2024-01-20", "2024-02-02", "2024-02-20")
NEXT_WEEK = datetime.now(UTC).date() + timedelta(days=7)
EVERYTHING = {"keep_history_days": 1, "keep_superseded_days": 1, "keep_unused_rows_days": 1}


@pytest.fixture(scope="module")
def original(new_site):
    """Four published dates. A file was then corrected, so the last was published twice."""
    site = new_site()
    first_delivery(site)
    for day in DAYS[1:]:
        later_delivery(site, day)
    deliver(site, "2024-02-19", [line("C1"), line("C2"), line("C3", paid="much")])
    for day in DAYS:
        site.run("claims", day)
    deliver(site, "2024-02-19", [line("C1"), admission("S1", start="2024-02-10", end="2024-02-12")])
    site.run("claims", DAYS[-1])
    return site


@pytest.fixture
def site(original, copy_of):
    return copy_of(original)


def prune(site, as_of, dry_run=False, **keep):
    site.overrides = {"operations": keep}
    with site.connect() as db:
        return retention.prune(db, site.settings, "claims", as_of, dry_run=dry_run)


def publications(site):
    return site.rows("select distinct as_of::text, is_superseded from reporting.publication order by 1, 2")


def test_by_default_and_in_a_dry_run_nothing_is_deleted(site):
    before = site.row_versions()
    assert prune(site, NEXT_WEEK) == {}
    counted = prune(site, NEXT_WEEK, dry_run=True, **EVERYTHING)
    assert site.row_versions() == before
    assert prune(site, NEXT_WEEK, **EVERYTHING) == counted
    assert counted | {"score rows": 0} == {"publications": 4, "score rows": 0, "raw rows": 2, "rejected rows": 1}
    assert counted["score rows"] > 0


def test_the_quarantine_of_a_file_in_use_stays_since_it_spares_a_claim_from_a_resend(new_site):
    site = new_site()
    deliver(site, "2024-02-01", [line("C1"), line("C2"), line("C3")], [span()])
    deliver(site, "2024-02-02", [line("C1"), line("C2", paid="much"), line("C3")], [span()])
    site.put("claims/2024-02-02/FULL", "")
    site.run("claims", through=Step.AGGREGATE)
    prune(site, NEXT_WEEK, **EVERYTHING)
    run_as_admin(site.url, "delete from core.build")
    site.run("claims", through=Step.AGGREGATE)
    assert site.value("select count(*) from core.claims('claims', '2024-02-02')") == 3


def test_old_dates_go_and_can_be_backfilled_again(site):
    before = everything(site)
    kept = "select * from reporting.readmission_risk_history where as_of >= '2024-01-20' order by as_of, rank"
    scores = site.rows(kept)
    prune(site, date(2024, 2, 19), keep_history_days=30)
    assert publications(site) == [(DAYS[1], False), (DAYS[2], False), (DAYS[3], False), (DAYS[3], True)]
    assert site.rows(kept) == scores
    prune(site, NEXT_WEEK, **EVERYTHING)
    assert publications(site) == [(DAYS[3], False)]
    assert [site.run("claims", day).status for day in DAYS] == ["published"] * 3 + ["unchanged"]
    assert everything(site) == before


def test_a_superseded_publication_is_kept_from_the_day_that_it_was_replaced(site):
    before = everything(site)
    assert prune(site, NEXT_WEEK, keep_superseded_days=10)["publications"] == 0
    assert prune(site, NEXT_WEEK, keep_superseded_days=5)["publications"] == 1
    assert publications(site) == [(day, False) for day in DAYS]
    assert everything(site) == before
