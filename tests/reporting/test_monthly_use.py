from datetime import date, timedelta
from decimal import Decimal

from tests.plan import admission, as_csv, deliver, line, span

USE = """
    select member_months, paid_amount, pmpm, unenrolled_amount, admissions, hospital_days, emergency_visits
    from reporting.monthly_use where (month, care_setting) = (:month, :setting)
"""


def test_use_is_counted_for_the_enrolled_and_the_rest_is_shown_so_that_totals_reconcile(site):
    members = [span("A", plan="gold"), span("B", plan="silver"), span("LEFT", end="2023-12-31", plan="gold")]
    claims = [
        line("1", "A", "2024-01-10", paid=100),
        line("2", "B", "2024-01-11", paid=50, hcpcs_code="99284"),
        line("3", "LEFT", "2024-01-12", paid=7),
        line("4", "STRANGER", "2024-01-12", paid=2),
        admission("5", "A", "2024-01-29", "2024-02-02", paid=9000),
        line("6", "B", "2024-04-05", paid=10),
    ]
    deliver(site, "2024-04-10", claims, members)
    fill = {"claim_id": "F", "claim_line_number": 1, "person_id": "A", "dispensing_date": "2024-01-03"}
    site.put("claims/2024-04-10/pharmacy_claim.csv", as_csv([fill | {"ndc_code": "00093010401", "paid_amount": 30}]))
    site.run("claims", "2024-04-10")

    expected = {
        "professional": (2, 150, 75, 9, 0, 0, 0),
        "acute inpatient": (2, 9000, 4500, 0, 1, 4, 0),
        "emergency": (2, 0, 0, 0, 0, 0, 1),
        "pharmacy": (2, 30, 15, 0, 0, 0, 0),
    }
    assert {name: site.rows(USE, month="2024-01-01", setting=name)[0] for name in expected} == expected
    assert site.rows(USE, month="2024-03-01", setting="pharmacy") == [(2, 0, 0, 0, 0, 0, 0)]
    by_month = """
        select bool_and(is_complete), sum(admissions_per_1000), sum(estimated_amount)
        from reporting.monthly_use group by month order by month
    """
    # These files do not say when a claim was paid, so nothing is estimated.
    assert site.rows(by_month) == [(True, 6000, 9180), *[(False, 0, None)] * 3]
    by_plan = "select plan, sum(paid_amount), sum(unenrolled_amount) from reporting.monthly_use_by_plan group by 1"
    assert set(site.rows(by_plan)) == {("gold", 9130, 0), ("silver", 60, 0), (None, 0, 9)}
    paid = "select (select sum(paid_amount) from reporting.claim) + (select sum(paid_amount) from reporting.fill)"
    assert site.value(paid) == 9199
    assert site.value("select sum(paid_amount) from reporting.member_month") == 9190


def test_a_month_that_waits_for_claims_is_estimated_from_the_plans_own_lag(site):
    """Each month costs $1,000, of which $600 is paid after 10 days and $400 after 50."""
    today, months = date(2024, 1, 1), [date(2023, month, 5) for month in range(1, 13)]
    claims = [
        line(f"{day}-{lag}", start=day, paid=paid, paid_date=day + timedelta(lag), hcpcs_code=f"992{lag}")
        for day in months
        for lag, paid in ((10, 600), (50, 400))
        if day + timedelta(lag) <= today
    ]
    claims += [line(f"FREE-{n}", start=f"2023-12-{n}", paid=0, paid_date="2023-12-31") for n in (20, 25, 30)]
    deliver(site, today, claims, [span()])
    site.run("claims", today)
    last = "select paid_amount, completion, estimated_amount from reporting.monthly_use order by month desc limit 3"
    assert site.rows(last) == [(0, None, None), (600, Decimal("0.6"), 1000), (1000, 1, 1000)]
