"""Which care setting a claim has, and which claims make stays."""

import pytest

from claimwatch.pipeline import Step
from tests.plan import admission, deliver, line, span

FEB, MAR, APR = "2024-02-01", "2024-03-01", "2024-04-01"
SETTINGS = [
    ("acute inpatient", {"bill_type_code": "111", "revenue_center_code": "0120"}),
    ("inpatient rehabilitation", {"bill_type_code": "111", "revenue_center_code": "0128"}),
    ("inpatient psychiatric", {"bill_type_code": "0111", "revenue_center_code": "0124"}),
    ("nursing facility", {"bill_type_code": "211"}),
    ("nursing facility", {"bill_type_code": "181"}),
    ("nursing facility", {"revenue_center_code": "0022", "admission_date": "2024-01-10", "drg_code": "194"}),
    ("home health", {"revenue_center_code": "0023"}),
    ("hospice", {"bill_type_code": "813"}),
    ("home health", {"bill_type_code": "329"}),
    ("emergency", {"bill_type_code": "131", "revenue_center_code": "450"}),
    ("emergency", {"bill_type_code": "851", "hcpcs_code": "99284"}),
    ("outpatient", {"bill_type_code": "131"}),
    ("outpatient", {"bill_type_code": "121"}),
    ("professional", {"place_of_service_code": "23"}),
    ("equipment", {"hcpcs_code": "E0601"}),
]


def after(name, status, start="2024-01-10", **columns):
    """A stroke that ends on 10 January with a status, and the member's next hospital bill."""
    first = admission(f"{name} 1", name, "2024-01-06", "2024-01-10", discharge_disposition_code=status)
    return [first, admission(f"{name} 2", name, start, "2024-01-25", **{"diagnosis_code_1": "I69351"} | columns)]


NEXT_BILLS = {
    "own unit": (after("own unit", "62"), "inpatient rehabilitation"),
    "another": (after("another", "62", "2024-01-11", facility_npi="9", admit_type_code=3), "inpatient rehabilitation"),
    "psychiatry": (after("psychiatry", "65"), "inpatient psychiatric"),
    "long term": (after("long term", "63"), "long-term care hospital"),
    "in two bills": (
        [
            *after("in two bills", "63", discharge_disposition_code="30"),
            admission("in two bills 3", "in two bills", "2024-01-26", "2024-01-30"),
        ],
        "long-term care hospital",
    ),
    "denied": (after("denied", "01", "2024-01-20", paid=0), None),
    "no payment": (after("no payment", "01", "2024-01-20", paid=0, bill_type_code="110"), None),
    "late charge": (after("late charge", "01", "2024-01-06", paid=42, bill_type_code="115"), None),
}
RETURNS = {
    "back next day": after("back next day", "62", "2024-01-11"),
    "paid by another": after("paid by another", "01", "2024-01-20", paid=0, allowed_amount=8000),
    "capitated": after("capitated", "01", "2024-01-20", paid=0, claim_status="paid"),
}


@pytest.fixture(scope="module")
def published(new_site):
    site = new_site()
    lines = [line(f"S{n:02}", "P1", claim_type=None, **columns) for n, (_, columns) in enumerate(SETTINGS)]
    lines += [row for rows in [*(rows for rows, _ in NEXT_BILLS.values()), *RETURNS.values()] for row in rows]
    deliver(site, FEB, lines, [span(name) for name in [*NEXT_BILLS, *RETURNS]])
    site.run("claims", FEB)
    return site


def test_the_bill_tells_the_setting(published):
    sql = "select care_setting from reporting.claim where member_id = 'P1' order by claim_id"
    assert published.rows(sql) == [(setting,) for setting, _ in SETTINGS]


@pytest.mark.parametrize("name", NEXT_BILLS)
def test_a_bill_that_is_no_acute_admission_neither_prolongs_a_stay_nor_is_a_return(published, name):
    sql = "select stay_id, discharged_at::date::text, days_to_return from reporting.stay where member_id = :name"
    assert published.rows(sql, name=name) == [(f"{name} 1", "2024-01-10", None)]
    setting = published.value("select care_setting from reporting.claim where claim_id = :id", id=f"{name} 2")
    assert setting == (NEXT_BILLS[name][1] or "acute inpatient")


@pytest.mark.parametrize("name", RETURNS)
def test_a_real_return_still_counts(published, name):
    assert published.value("select readmitted from reporting.stay where stay_id = :id", id=f"{name} 1")


def test_a_move_is_known_only_while_both_claims_say_so(site):
    stroke, unit = after("P1", "62")
    deliver(site, FEB, [unit])
    deliver(site, MAR, [stroke])
    deliver(site, APR, [stroke | {"discharge_disposition_code": "01"}])
    for day in (FEB, MAR, APR):
        site.run("claims", day, Step.AGGREGATE)
    sql = """
        select care_setting, count(*) from core.claim inner join core.claim_line using (claim_key, claim_id, known_on)
        where claim_id = 'P1 2' group by known_on, care_setting order by known_on
    """
    assert site.rows(sql) == [("acute inpatient", 1), ("inpatient rehabilitation", 1), ("acute inpatient", 1)]
