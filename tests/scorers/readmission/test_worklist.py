"""What the care manager sees."""

from datetime import date, timedelta

import pytest

from claimwatch.errors import UsageError
from claimwatch.settings import load_settings
from tests.plan import admission, deliver, span


def stay(member, start, days, number=1):
    start = date.fromisoformat(start)
    return admission(f"{member}-{number}", member, str(start), str(start + timedelta(days=days)))


@pytest.fixture(scope="module")
def site(new_site):
    """Last year, long stays came back and short ones did not."""
    site, past = new_site(), [f"past{number}" for number in range(40)]
    history = [stay(member, "2023-03-01", 1) for member in past[:30]]
    history += [stay(member, start, 14, start) for member in past[30:] for start in ("2023-03-01", "2023-03-25")]
    history += [stay(member, "2024-05-20", 1, 3) for member in past[:6]]
    recent = [
        stay("day31", "2024-05-09", 1),
        stay("day30", "2024-05-10", 1),
        stay("long", "2024-05-17", 14),
        stay("back", "2024-05-25", 2),
        stay("back", "2024-06-08", 2, 2),
        stay("died at home", "2024-05-30", 2),
        stay("flagged dead", "2024-05-30", 2),
        stay("died in hospice", "2024-05-30", 2),
        stay("died in hospice", "2024-06-02", 2, 2) | {"bill_type_code": "811", "discharge_disposition_code": "40"},
        stay("left", "2024-05-30", 2),
        stay("died", "2024-06-01", 2) | {"discharge_disposition_code": "20"},
        stay("tie2", "2024-06-15", 3, 2),  # after the as-of date, so it must not part the three below
        *(stay(f"tie{number}", "2024-06-01", 5) for number in (3, 1, 2)),
    ]
    spans = {row["person_id"]: span(row["person_id"]) for row in history + recent}
    spans |= {"died at home": span("died at home", death_date="2024-06-05"), "left": span("left", end="2024-06-07")}
    spans["flagged dead"]["death_flag"] = "1"
    deliver(site, None, history + recent, spans.values())
    site.outcome = site.run("claims", "2024-06-10")
    return site


def test_recent_discharges_are_ranked_with_their_days_left(site):
    sql = """
        select stay_id, days_left, is_back, days_to_return from reporting.readmission_risk
        where member_id not like 'past%' order by rank
    """
    assert site.rows(sql) == [
        ("long-1", 20, False, None),
        ("tie1-1", 26, False, None),
        ("tie2-1", 26, False, None),
        ("tie3-1", 26, False, None),
        ("back-1", 16, True, 12),
        ("back-2", 30, False, None),
        ("day30-1", 0, False, None),
    ]


def test_the_top_row_says_why_and_the_run_says_that_it_used_the_baseline(site):
    sql = "select plan_member_id, tier, is_flagged, reasons from reporting.readmission_risk where rank = 1"
    assert site.rows(sql) == [("M-long", "high", True, "14 days in hospital")]
    assert site.outcome.notes["readmission"] == "LACE: the baseline, as 10 training events are fewer than 100"


def test_a_recent_discharge_is_scored_with_no_label(site):
    assert site.rows("select returned, readmitted from reporting.stay where stay_id = 'long-1'") == [(None, None)]


def test_history_has_the_same_rows(site):
    current, history = (f"select * from reporting.readmission_risk{end} order by rank" for end in ("", "_history"))
    assert site.rows(current) == site.rows(history)


def test_the_days_left_and_their_risk_count_from_the_as_of_date(site, copy_of):
    later = copy_of(site)
    sql = """
        select days_left, is_open, is_flagged, remaining_risk / score from reporting.readmission_risk_history
        where stay_id = 'long-1' order by as_of
    """
    for day in ("2024-06-25", "2024-07-01"):
        later.run("claims", day)
    on_day_10, on_day_25, on_day_31 = later.rows(sql)
    assert (on_day_10[:3], on_day_25[:3], on_day_31) == ((20, True, True), (5, True, True), (0, False, False, 0))
    assert 1 > on_day_10[3] > on_day_25[3] > 0


def test_the_monthly_rate_has_closed_months_only(site):
    rates = site.rows("select cast(month as text), discharges, readmissions, rate from reporting.monthly_readmission")
    assert sorted(rates) == [("2023-03-01", 40, 10, 0.25), ("2023-04-01", 10, 0, 0)]
    assert site.rows("select is_closed, readmitted from reporting.stay where stay_id = 'back-1'") == [(False, True)]


def test_an_unknown_candidate_is_wrong_usage_and_the_known_ones_are_named():
    with pytest.raises(UsageError, match=r"readmission\.candidates.*'logistic', 'forest', 'xgboost'"):
        load_settings(readmission={"candidates": ["xgbost"]})
