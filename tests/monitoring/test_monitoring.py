from datetime import date, timedelta

import pytest
from sklearn.metrics import roc_auc_score

from claimwatch.monitoring import volume
from tests.pipeline.small_plan import FIRST, MEMBERS
from tests.plan import admission, deliver, line, span
from tests.published import rows_of
from tests.reporting.small_worklists import long_history
from tests.site import run_as_admin

VIEWS = ("monthly_outcome", "monthly_calibration", "monthly_drift", "monthly_volume", "subgroup", "warning")
JANUARY, JANUARY_LATER, A_YEAR_ON = FIRST, "2024-01-20", "2025-04-01"


def visits(name, first_day, count, per_day, factor=1):
    for n in range(count):
        day = first_day + timedelta(days=n // per_day)
        yield line(f"{name}-{n}", f"P{n % MEMBERS}", day, paid=factor * (60 + n * 7 % 50))


@pytest.fixture(scope="module")
def january(new_site):
    """Published once. Of four late-December discharges two return, and six members go on to be admitted in 2024."""
    site = new_site()
    long_history(site)
    members = [span(f"N{n}") for n in range(4)]
    discharges = [admission(f"DEC-{n}", f"N{n}", f"2023-12-{20 + n}", "2023-12-31") for n in range(4)]
    deliver(site, FIRST, [*discharges, *visits("V", date(2021, 6, 1), 2832, per_day=3)], members, suffix="_more")
    site.run("claims", JANUARY)
    returns = [admission(f"JAN-{n}", f"N{n}", "2024-01-10", "2024-01-12") for n in range(2)]
    deliver(site, "2024-01-15", returns)
    summer = [admission(f"JUL-{n}", f"P{n}", "2024-07-01", "2024-07-04") for n in range(4)]
    doubled = visits("W", date(2025, 3, 2), 90, per_day=3, factor=2)
    deliver(site, "2025-04-01", [*summer, *doubled, line("HUGE", start="2025-03-31", paid=1_000_000)])
    return site


@pytest.fixture(scope="module")
def in_order(january, copy_of):
    site = copy_of(january, own_inbox=True)
    site.run("claims", JANUARY_LATER)
    site.run("claims", A_YEAR_ON)
    return site


def test_nothing_is_judged_while_its_window_is_open(january):
    assert january.rows("select * from reporting.monthly_outcome") == []
    assert january.rows("select message from reporting.warning where kind != 'drift'") == []


def test_members_outcomes_are_joined_to_the_months_first_scores(in_order):
    scores = in_order.frame(
        "select * from reporting.member_risk_history where (scorer, as_of) = ('hospital_days', :day)"
        " and score is not null",
        day=JANUARY,
    )
    event = scores["member_id"].isin(["N0", "N1", "P0", "P1", "P2", "P3"])
    [row] = in_order.rows(
        "select month, scored, observed, expected, auroc from reporting.monthly_outcome"
        " where scorer = 'hospital_days' and month < '2024-01-01'"
    )
    expected, auroc = scores["admission_probability"].sum(), roc_auc_score(event, scores["score"])
    assert row == (date(2023, 12, 1), len(scores), 6, pytest.approx(expected), pytest.approx(auroc))


def test_a_stay_on_many_nights_lists_counts_once_with_its_first_score(in_order):
    first = in_order.frame("select * from reporting.readmission_risk_history where as_of = :day", day=JANUARY)
    [row] = in_order.rows(
        "select scored, observed, expected from reporting.monthly_outcome"
        " where (scorer, month) = ('readmission', '2023-12-01')"
    )
    assert row == (len(first), 2, pytest.approx(first["score"].sum()))


def test_doubled_costs_are_warned_of_and_empty_months_are_low(in_order):
    drift = "select verdict from reporting.monthly_drift where feature = 'payment (professional)' order by month"
    assert in_order.rows(drift) == [("stable",), ("drifted",)]
    warnings = dict(in_order.rows("select kind, message from reporting.warning where scorer = 'claim_anomaly'"))
    assert "payment (professional)" in warnings["drift"]
    assert in_order.value("select min(month) from reporting.monthly_volume where is_low") == date(2024, 1, 1)


def test_the_order_of_runs_does_not_matter_and_a_rerun_writes_nothing(january, in_order, copy_of):
    site = copy_of(january, own_inbox=True)
    site.run("claims", A_YEAR_ON)
    site.run("claims", JANUARY_LATER)
    for view in VIEWS:
        assert rows_of(site, view) == rows_of(in_order, view), view
    before = site.row_versions()
    site.run("claims", A_YEAR_ON)
    assert site.row_versions() == before


def test_a_date_published_anew_is_still_judged_by_its_first_scores(in_order, copy_of):
    site = copy_of(in_order, own_inbox=True)
    december = "select scorer, scored, expected from reporting.monthly_outcome where month = '2023-12-01' order by 1"
    before = site.rows(december)
    deliver(site, FIRST, [admission("FORGOTTEN", "Z1", "2023-12-28", "2023-12-30")], [span("Z1")], suffix="_late")
    assert site.run("claims", JANUARY).status == "published"
    assert site.rows(december) == before


def test_a_failure_is_a_warning_until_a_later_run_succeeds(january, copy_of, monkeypatch):
    site = copy_of(january, own_inbox=True)
    site.overrides = {"debug": False}
    run_as_admin(site.url, "delete from scores.monitored where subject = 'volume'")
    failures = "select message from reporting.warning where kind = 'failure'"
    with monkeypatch.context() as patch:
        patch.setattr(volume, "update", lambda *_: int("P1"))
        assert site.run("claims", JANUARY).status == "unchanged"
    assert "Monitoring of volume failed" in site.value(failures) and "P1" not in site.value(failures)
    site.run("claims", JANUARY)
    assert site.rows(failures) == []


@pytest.mark.slow
def test_de_synpufs_fading_volume_raises_a_warning(site, data):
    site.put("cms_synpuf", data / "cms_synpuf" / "sample_1")
    done = site.cli("run")
    assert "Claim volume is fading: December 2010" in done.stderr
    assert site.cli("report", "--out", site.folder / "r.html").returncode == 0
    assert "Claim volume is fading" in (site.folder / "r.html").read_text()
    held_out = "select count(expected), count(scored) from reporting.subgroup where scorer = 'hospital_days'"
    [(with_expected, shown)] = site.rows(held_out)
    assert with_expected == shown > 5
