from dataclasses import replace
from datetime import date

import pytest

from claimwatch.errors import UsageError
from claimwatch.reporting.contacts import Contact, record_contact
from claimwatch.warehouse.statements import execute
from tests.plan import admission, deliver, line, span

TODAY = "2024-03-01"


def contact(site, member, outcome=None, **details):
    with site.connect() as db:
        until = record_contact(db, Contact(member, outcome, **details), "ana", site.settings.care)
        db.commit()
        return until


def listed(site, columns="member_id"):
    rows = site.rows(f"select {columns} from reporting.care_list order by position")
    return [row[0] if len(row) == 1 else row for row in rows]


def night(site, day, *claims):
    deliver(site, day, [line(f"visit-{day}", "WELL", day), *claims])
    site.run("claims", day)


@pytest.fixture(scope="module")
def few_discharges(new_site):
    """Too small for any model."""
    site = new_site()
    stays = [
        admission("S1", "A", "2024-02-20", "2024-02-25", discharge_disposition_code="03"),
        admission("S2", "B", "2024-02-01", "2024-02-03"),
        admission("S3", "B", "2024-02-20", "2024-02-29", discharge_disposition_code="50"),
        admission("S4", "LONG-AGO", "2024-01-20", "2024-01-30"),
        admission("S5", "DIED", "2024-02-20", "2024-02-22"),
        admission("S6", "LEFT", "2024-02-10", "2024-02-12"),
    ]
    members = [span(name) for name in ("A", "B", "LONG-AGO", "WELL")]
    members += [span("DIED", death_date="2024-02-27"), span("LEFT", end="2024-02-15")]
    deliver(site, TODAY, [*stays, line("V", "WELL", TODAY)], members)
    site.run("claims", TODAY)
    return site


@pytest.fixture
def calls(few_discharges, copy_of):
    return copy_of(few_discharges, own_inbox=True)


def test_each_living_enrolled_member_is_listed_once_with_their_last_stay(few_discharges):
    columns = "member_id, why, days_left, plan_member_id, age, hospital_id, discharged_to, in_hospice, diagnosis"
    pneumonia = "Pneumonia, unspecified organism"
    assert listed(few_discharges, columns) == [
        ("B", "Discharged yesterday", 29, "M-B", 63, "2000000001", "hospice", True, pneumonia),
        ("A", "Discharged 5 days ago", 25, "M-A", 63, "2000000001", "nursing facility", False, pneumonia),
    ]


def test_a_voicemail_expires_and_a_new_admission_reopens_all_but_an_opt_out(calls):
    assert contact(calls, "A", "no answer", assignee="ben") == date(2024, 3, 3)
    contact(calls, "B", "opted out")
    contact(calls, "LONG-AGO", "declined")
    assert listed(calls) == []
    again = [admission(f"NEW-{name}", name, "2024-03-01", "2024-03-02") for name in ("B", "LONG-AGO")]
    night(calls, "2024-03-03", *again)
    assert listed(calls, "member_id, assignee, last_outcome") == [
        ("LONG-AGO", None, "declined"),
        ("A", "ben", "no answer"),
    ]
    with pytest.raises(UsageError, match="opted out"):
        contact(calls, "B", "no answer")
    contact(calls, "B", "reopened")
    contact(calls, "A", assignee="")
    assert listed(calls, "member_id, assignee") == [("B", None), ("LONG-AGO", None), ("A", None)]


def test_a_promised_call_is_listed_on_its_day_even_beyond_the_risks_and_the_capacity(calls):
    contact(calls, "WELL", "reached", next_on=date(2024, 3, 2))
    assert listed(calls) == ["B", "A"]
    calls = replace(calls, overrides={"care": {"capacity": 2}})
    night(calls, "2024-03-02")
    assert listed(calls, "position, member_id, why") == [
        (1, "B", "Discharged 2 days ago"),
        (2, "WELL", "Follow-up is due"),
    ]
    contact(calls, "WELL", "no answer")
    assert listed(calls) == ["B", "A"]
    night(calls, "2024-03-04")
    assert listed(calls) == ["B", "WELL"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (Contact("NOBODY", "reached"), "No published source"),
        (Contact("A", "rang"), "one of the outcomes"),
        (Contact("A"), "Give an assignee"),
        (Contact("A", "opted out", next_on=date(2025, 1, 1)), "goes with"),
        (Contact("A", "reached", next_on=date(2024, 2, 1)), "lies before 2024-03-01"),
    ],
)
def test_a_wrong_contact_is_explained_without_the_id(few_discharges, given, cause):
    with few_discharges.connect() as db, pytest.raises(UsageError, match=cause) as error:
        record_contact(db, given, "ana", few_discharges.settings.care)
    assert "NOBODY" not in str(error.value)


def test_discharges_come_before_risks_and_a_member_with_both_has_one_row(published):
    rows = listed(published, "member_id, kind, why")
    kinds = [kind for _, kind, _ in rows]
    assert kinds == sorted(kinds, key=["discharge", "high risk", "rising risk"].index)
    assert len({member for member, _, _ in rows}) == len(rows) and {"discharge", "high risk"} <= set(kinds)
    high = published.rows("select distinct member_id from reporting.member_risk where tier = 'high'")
    assert {(member,) for member, _, why in rows if "High risk" in why} == set(high)


def test_the_command_records_a_call(calls):
    done = calls.cli("contact", "A", "no-answer", "--assignee", "ben", "--note", "voicemail", "--who", "ana")
    assert done.stdout == "Recorded. Off the call list until 2024-03-03, or a new admission.\n", done.stderr
    sql = "select member_id, outcome, assignee, note, recorded_by from reporting.contact"
    assert calls.rows(sql) == [("A", "no answer", "ben", "voicemail", "ana")]


def test_a_short_list_is_the_start_of_a_long_one_whoever_is_called(plan):
    def first(capacity):
        with plan.connect() as db:
            execute(db, "update ledger.source_state set call_capacity = :capacity", capacity=capacity)
            db.commit()
        return listed(plan, "member_id, why, reasons")

    whole = first(1000)
    assert len(whole) > 2
    for number, row in enumerate(whole):
        assert first(1) == [row] and first(2) == whole[number : number + 2]
        contact(plan, row[0], "reached")
    assert first(1) == []
