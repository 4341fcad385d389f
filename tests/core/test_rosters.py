"""From a plan's rosters, and what its claims tell, to members and member-months."""

import pandas as pd
import pytest

from claimwatch.pipeline import Step
from tests.plan import admission, deliver, line, span

FEB, MAR = "2024-02-01", "2024-03-01"


def bare(member, start, end=None):
    return {"person_id": member, "enrollment_start_date": start, "enrollment_end_date": end}


# For each member: their rows in February and in March, and their enrolment after both.
STORIES = {
    "gaps": (
        [("2024-01-01", "2024-01-10"), ("2024-01-20", "2024-01-31")],
        [],
        "[2024-01-01,2024-01-11),[2024-01-20,2024-02-01)",
    ),
    "open": ([("2024-01-01", "9999-12-31")], [("2024-01-01", None)], "[2024-01-01,)"),
    "one month": ([("2021-01-01", None)], [("2024-02-01", "2024-02-29")], "[2021-01-01,2024-03-01)"),
    "ended": ([("2021-01-01", None)], [("2021-01-01", "2023-06-30")], "[2021-01-01,2023-07-01)"),
    "cancelled": ([("2024-01-01", None)], [("2024-01-01", "2023-12-31")], ""),
    "dental ended": ([("2023-01-01", None, "medical")], [("2023-01-01", "2023-06-30", "dental")], "[2023-01-01,)"),
    "both at once": ([("2023-01-01", None), ("2023-01-01", "2023-06-30")], [], "[2023-01-01,)"),
    "plan named later": ([("2023-01-01", None)], [("2023-01-01", "2023-06-30", "gold")], "[2023-01-01,2023-07-01)"),
    "plan left out later": ([("2023-01-01", None, "gold")], [("2023-01-01", "2023-06-30")], "[2023-01-01,2023-07-01)"),
}


@pytest.fixture(scope="module")
def stories(new_site):
    site = new_site()
    for month, day in enumerate([FEB, MAR]):
        rows = [(name, *row, None) for name, story in STORIES.items() for row in story[month]]
        deliver(site, day, [line("A")], [span(name, start, end, plan=plan) for name, start, end, plan, *_ in rows])
        site.run("claims", day, Step.AGGREGATE)
    return site


@pytest.mark.parametrize("name", STORIES)
def test_a_roster_speaks_for_its_own_period_and_plan(stories, name):
    sql = "select enrolment::text from core.member where member_id = :name and replaced_on is null"
    assert stories.value(sql, name=name) == f"{{{STORIES[name][-1]}}}"


def months(member, first, last, **columns):
    return [span(member, day.date(), day.date(), **columns) for day in pd.date_range(first, last, freq="MS")]


YEARS = [span("P1", "2022-01-01", "2022-12-31"), span("P1", "2023-01-01")]
MONTHS = [row for name in ("P1", "P2", "P3") for row in months(name, "2023-01-01", "2023-12-01")]
# The rows of February and of March, and the enrolment of P1 after both.
ROSTERS = {
    "an earlier year comes late": (YEARS, [span("P1", "2021-01-01", "2021-12-31")], "[2021-01-01,)"),
    "an earlier year comes again": (YEARS, YEARS[:1], "[2022-01-01,)"),
    "an end in an earlier year": (YEARS, [span("P1", "2022-01-01", "2022-06-30")], "[2022-01-01,2022-07-01)"),
    "an old month comes again": (MONTHS, MONTHS[2::12], "[2023-01-01,2024-01-01)"),
    "an old month beside the new one": (
        MONTHS,
        [MONTHS[2], *(row for name in ("P1", "P2", "P3") for row in months(name, "2024-01-01", "2024-01-01"))],
        "[2023-01-01,2024-02-01)",
    ),
    "a year again without its last months": (MONTHS, MONTHS[:6] + MONTHS[12:], "[2023-01-01,2023-07-01)"),
    "months with a start only": (
        [row | {"enrollment_end_date": None} for row in MONTHS],
        [],
        "[2023-01-01,2024-01-01)",
    ),
    "an end with fewer cells": (
        [span(data_source="a", payer="Acme", plan="Gold")],
        [span(end="2023-06-30", plan="GOLD")],
        "[2020-01-01,2023-07-01)",
    ),
}


@pytest.mark.parametrize("name", ROSTERS)
def test_a_roster_changes_only_the_months_that_it_speaks_for(site, name):
    first, second, enrolment = ROSTERS[name]
    deliver(site, FEB, [line("A")], first)
    deliver(site, MAR, spans=second)
    site.run("claims", MAR, Step.AGGREGATE)
    sql = "select enrolment::text from core.member where member_id = 'P1' and replaced_on is null"
    assert site.value(sql) == f"{{{enrolment}}}"


@pytest.fixture(scope="module")
def plan(new_site):
    """Three years of spans; then a full roster of February, with ids and dates only, while claims run into March."""
    site = new_site(
        ingest={"mappings": [{"table": "eligibility", "files": [f"{FEB}/elig*"], "pass_through": ["practice"]}]}
    )
    names = ["stays", "leaves", "expired", "died in hospice", "flagged", "in hospice", "discharged alive"]
    spans = [span(name, "2021-01-01", plan="gold", practice="North") for name in names]
    spans[4] |= {"death_flag": 1, "enrollment_end_date": "2024-01-15"}
    hospice = {"bill_type_code": "812", "discharge_disposition_code": "30"}
    lines = [
        *(admission(f"S {name}", name, "2024-01-08", "2024-01-12") for name in ("stays", "leaves")),
        admission("E", "expired", "2024-01-10", "2024-01-15", discharge_disposition_code="20"),
        line("H1", "died in hospice", end="2024-01-15", **hospice | {"discharge_disposition_code": "40"}),
        line("H2", "in hospice", **hospice),
        line("H3", "discharged alive", **hospice),
        line("H4", "discharged alive", "2024-01-20", **hospice | {"discharge_disposition_code": "01"}),
        *(line(f"later {name}", name, "2024-01-25") for name in names),
        line("X1", "stays", "2024-01-20", claim_type="institutional", bill_type_code="131", revenue_center_code="0450"),
        line("X2", "stays", "2024-01-20", hcpcs_code="99284"),
    ]
    deliver(site, FEB, lines, spans)
    listed = [bare(name, "2024-02-01", "2024-02-29") for name in names if name not in ("leaves", "flagged")]
    deliver(site, "2024-02-05", spans=listed, full=True)
    deliver(site, "2024-03-03", [line("march", "stays", "2024-02-27", "2024-03-02", paid=7)])
    site.run("claims", "2024-03-03")
    return site


def test_members_as_published(plan):
    sql = "select member_id, is_enrolled, is_dead, in_hospice from reporting.member order by 1"
    assert plan.rows(sql) == [
        ("died in hospice", False, True, False),
        ("discharged alive", True, False, False),
        ("expired", False, True, False),
        ("flagged", False, True, False),
        ("in hospice", True, False, True),
        ("leaves", False, False, False),
        ("stays", True, False, False),
    ]


def test_a_later_file_with_ids_and_dates_only_erases_nothing(plan):
    sql = "select sex, age, plan_member_id, attributes from reporting.member where member_id = 'stays'"
    assert plan.rows(sql) == [("female", 63, "M-stays", '{"practice": "North"}')]


def test_claims_after_any_kind_of_death_break_the_rule_and_none_is_outside_enrolment(plan):
    sql = "select member_id, rule from reporting.claim_rule_hit order by 1"
    assert plan.rows(sql) == [(name, "after_death") for name in ("died in hospice", "expired", "flagged")]


def test_member_months_keep_their_history_and_their_use(plan):
    sql = "select member_id, count(*) from reporting.member_month where member_id in ('stays', 'leaves') group by 1"
    assert dict(plan.rows(sql)) == {"stays": 38, "leaves": 37}
    sql = """
        select month::text, paid_amount, admissions, emergency_visits, plan from reporting.member_month
        where member_id = 'stays' and paid_amount > 0 order by 1
    """
    assert plan.rows(sql) == [("2024-01-01", 10300, 1, 1, "gold"), ("2024-02-01", 7, 0, 0, None)]


def test_rows_with_one_date_are_whole_months(site):
    deliver(site, FEB, [line("A")], [span("P1", day, day) for day in ("2023-11-15", "2023-12-15", "2024-01-15")])
    site.run("claims", FEB, Step.AGGREGATE)
    assert site.value("select enrolment::text from core.member") == "{[2023-11-01,2024-02-01)}"


def test_a_death_is_taken_back_with_the_claim_or_flag_that_told_of_it(site):
    died = admission("A", discharge_disposition_code="20")
    deliver(site, FEB, [died], [span(), span("P2", death_flag="Y")])
    deliver(site, MAR, [died | {"discharge_disposition_code": "01"}], [span("P2", death_flag="N")])
    site.run("claims", MAR, Step.AGGREGATE)
    sql = "select death_date::text from core.members('claims', :day) order by member_id"
    assert site.rows(sql, day=FEB) == [("2024-01-10",), (FEB,)]
    assert site.rows(sql, day=MAR) == [(None,), (None,)]


def test_a_death_keeps_its_date(site):
    hospice = {"bill_type_code": "814", "discharge_disposition_code": "41", "discharge_date": "2024-01-20"}
    denied = admission("B", "P3", discharge_disposition_code="20", claim_status="denied")
    spans = [span(), span("P2", death_flag="Y"), span("P3")]
    deliver(site, FEB, [line("A", end="2024-01-31", **hospice), denied], spans)
    deliver(site, MAR, spans=spans)
    site.run("claims", MAR, Step.AGGREGATE)
    sql = "select death_date::text from core.members('claims', :day) order by member_id"
    assert site.rows(sql, day=MAR) == [("2024-01-20",), (FEB,), (None,)]


def test_a_full_roster_ends_those_whom_it_lacks_but_not_those_whom_it_rejects(site):
    deliver(site, FEB, [line("A")], [span(name) for name in ("listed", "lacked", "rejected")])
    deliver(site, "2024-03-20", spans=[span("listed"), span("rejected", birth_date="x"), span("new")], full=True)
    site.run("claims", "2024-03-20", Step.AGGREGATE)
    sql = "select member_id, upper(enrolment)::text from core.member where replaced_on is null order by 1"
    assert site.rows(sql) == [("lacked", MAR), ("listed", None), ("new", None), ("rejected", None)]
