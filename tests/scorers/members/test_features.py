"""What a member's features hold at a cutoff, and what they must not."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from claimwatch.codes import diagnosis_group
from claimwatch.core.timeline import NEVER, Cutoffs
from claimwatch.scorers.code_sets import code_sets
from claimwatch.scorers.members.diagnoses import CARDIOVASCULAR, GROUPS, groups_of
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.scorers.members.status import member_status
from tests.plan import admission, deliver, line, span


@pytest.fixture(scope="module")
def records(new_site):
    site = new_site()
    lines = [
        *(
            line(f"edge-{day}", "edges", day, paid=paid)
            for day, paid in {
                "2024-01-01": 1,
                "2023-12-31": 2,
                "2023-10-01": 4,
                "2023-09-30": 8,
                "2023-04-01": 16,
                "2023-01-01": 32,
                "2022-12-31": 64,
            }.items()
        ),
        line("two codes", "ill", "2023-11-01", diagnosis_code_1="I5022", diagnosis_code_2="I5032"),
        line("icd-9", "ill", "2023-08-01", diagnosis_code_type="icd-9-cm", diagnosis_code_1="428.0", billing_npi="2"),
        line("diabetes", "ill", "2023-02-01", diagnosis_code_1="E119", diagnosis_code_2="E1122", hcpcs_code="99284"),
        admission("old", "ill", "2020-03-01", "2020-03-04", diagnosis_code_1="I214"),
        admission("new", "ill", "2023-12-01", "2023-12-06"),
        admission("interim", "long stay", "2023-11-01", "2023-11-30", discharge_disposition_code="30"),
        admission("final", "long stay", "2023-11-01", "2023-12-11"),
        admission("denied stay", "denied", "2023-11-01", "2023-11-04", claim_status="denied", diagnosis_code_1="I509"),
        admission("no claim", "denied", "2023-12-01", "2023-12-04", bill_type_code="110"),
        line("denied visit", "denied", "2023-11-05", claim_status="denied", hcpcs_code="99284"),
        *(
            admission(bill, "not acute", f"2023-{month}-01", f"2023-{month}-09", bill_type_code=bill, admit_type_code=3)
            for month, bill in (("05", "211"), ("07", "811"), ("09", "321"))
        ),
        admission("rehabilitation", "not acute", "2023-11-01", "2023-11-15", revenue_center_code="0024"),
        line("mended", "revised", "2023-11-05", paid=100),
        line("voided", "revised", "2023-11-06", paid=1000),
    ]
    spans = [
        *(span(member) for member in ("edges", "ill", "revised", "quiet", "long stay", "denied", "not acute")),
        span("three months", "2023-10-01", birth_date="1960-12-31"),
        span("a day short", "2023-10-02", birth_date="1961-01-01"),
        span("gaps", "2023-12-01", "2023-12-10"),
        span("gaps", "2023-12-20"),
        span("left", end="2023-12-30"),
        span("died", death_date="2023-12-31"),
        span("dies later", death_date="2024-01-20"),
    ]
    deliver(site, "2024-01-02", lines, spans)
    changes = [line("mended", "revised", "2023-11-05", paid=80), line("late", "revised", "2023-11-07", paid=5)]
    deliver(site, "2024-02-01", [*changes, line("voided", "revised", "2023-11-06", claim_frequency_code=8)])
    with site.snapshot("claims") as snapshot:
        return read_records(snapshot, read_enrolment(snapshot), date(2000, 1, 1))


def cutoff(records, known_by="2024-01-01"):
    return Cutoffs.alike(len(records.enrolment.ids), np.datetime64("2024-01-01"), np.datetime64(known_by))


def at_new_year(records, known_by="2024-01-01"):
    return features(records, cutoff(records, known_by)).set_axis(records.enrolment.ids)


@pytest.mark.parametrize(
    ("member", "feature", "expected"),
    [
        ("edges", "dollars paid in the last 3 months", 2 + 4),
        ("edges", "dollars paid 4-6 months ago", 8),
        ("edges", "dollars paid 7-9 months ago", 16),
        ("edges", "professional dollars in the last year", 2 + 4 + 8 + 16 + 32),
        ("edges", "days since the last claim", 1),
        ("edges", "providers seen in the last year", 1),
        ("ill", "claims for congestive heart failure, nonhypertensive in the last 3 months", 1),
        ("ill", "claims for congestive heart failure, nonhypertensive 4-6 months ago", 1),
        ("ill", "claims for heart failure in the last year", 2),
        ("ill", "Charlson index", 1 + 2),
        ("ill", "claims that record an earlier heart attack", 1),
        ("ill", "admissions over a year ago", 1),
        ("ill", "days in hospital in the last year", 5),
        ("ill", "days since the last discharge", 26),
        ("ill", "emergency claims in the last year", 2),
        ("ill", "providers seen in the last year", 3),
        ("long stay", "admissions in the last 3 months", 1),
        ("long stay", "days in hospital in the last year", 40),
        ("long stay", "interim hospital bills in the last 3 months", 1),
        ("not acute", "admissions in the last year", 0),
        ("not acute", "days in hospital in the last year", 0),
        ("not acute", "inpatient claims in the last year", 0),
        ("not acute", "nursing, rehabilitation and home care claims in the last year", 4),
        ("edges", "dollars outside hospital in the last month", 2),
        ("edges", "dollars outside hospital in the year, less its dearest month", 2 + 4 + 8 + 16),
        ("ill", "HCC group", "Diabetes with Chronic Complications|Heart Failure, Except End-Stage and Acute"),
        ("quiet", "professional claims in the last year", 0),
        ("quiet", "age and sex", "female, 60-69"),
        ("three months", "age", 63),
        ("a day short", "age", 62),
        ("gaps", "data: months of history", 1),
    ],
)
def test_features(records, member, feature, expected):
    assert at_new_year(records).at[member, feature] == expected


@pytest.mark.parametrize(("known_by", "dollars"), [("2023-11-05", 100), ("2024-01-31", 1100), ("2024-02-01", 85)])
def test_a_moment_sees_the_versions_known_by_then(records, known_by, dollars):
    assert at_new_year(records, known_by).at["revised", "dollars paid in the last 3 months"] == dollars


@pytest.mark.parametrize(
    ("member", "is_member", "has_history"),
    [
        ("quiet", True, True),
        ("three months", True, True),
        ("a day short", True, False),
        ("gaps", True, False),
        ("left", False, True),
        ("died", False, True),
        ("dies later", True, True),
    ],
)
def test_standing(records, member, is_member, has_history):
    found = member_status(records.enrolment, cutoff(records)).set_axis(records.enrolment.ids).loc[member]
    assert (found["is_member"], found["has_history"]) == (is_member, has_history)


@pytest.mark.parametrize("member", ["dies later", "denied"])
def test_a_later_death_and_a_denied_claim_leave_no_trace(records, member):
    found = at_new_year(records)
    pd.testing.assert_series_equal(found.loc[member], found.loc["quiet"], check_names=False)


def test_each_member_can_have_a_moment_of_their_own(records):
    days = np.datetime64("2023-09-01", "s") + np.arange(len(records.enrolment.ids)) * np.timedelta64(17, "D")
    together = features(records, Cutoffs(days, np.full(len(days), NEVER)))
    for member, day in enumerate(days):
        pd.testing.assert_series_equal(
            together.loc[member], features(records, Cutoffs.alike(len(days), day)).loc[member]
        )


def test_every_cardiovascular_group_has_codes():
    found = {diagnosis_group(f"9:{stem:03}{rest}") for stem in range(240, 800) for rest in ("", *range(100))}
    assert len(CARDIOVASCULAR) == 47
    assert set(CARDIOVASCULAR) <= found


def test_blank_and_unknown_codes_are_in_no_group():
    found = groups_of(code_sets(pd.Series(["", "10:???", "9:4019 9:4019"], dtype="str"))).toarray()
    assert [list(np.compress(row, GROUPS)) for row in found] == [[], [], ["Essential hypertension", "circulatory"]]
