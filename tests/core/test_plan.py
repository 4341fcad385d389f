"""From a plan's lines and spans to versions of claims and members."""

from datetime import date

import pytest

from claimwatch.pipeline import Step
from tests.plan import admission, deliver, line, span

FEB, MAR, APR = "2024-02-01", "2024-03-01", "2024-04-01"


def live(site, as_of, claims="%"):
    sql = "select claim_id, paid_amount from core.claims('claims', :as_of) where claim_id like :claims"
    return dict(site.rows(sql, as_of=as_of, claims=claims))


def void(claim_id, original=None, **columns):
    return line(claim_id, claim_frequency_code=8, original_claim_id=original, **columns)


def replacement(claim_id, original=None, **columns):
    return line(claim_id, claim_frequency_code=7, original_claim_id=original, **columns)


def two_lines(claim_id, first=100, second=20, **columns):
    return [line(claim_id, paid=first, **columns), line(claim_id, paid=second, number=2, **columns)]


# For each story: the lines of February, March and April, and the live claims after each.
STORIES = {
    "void then replacement": ([line("A")], [void("A")], [replacement("A", paid=80)], [{"A": 100}, {}, {"A": 80}]),
    "a void that takes its amount back": (
        two_lines("A"),
        [void("A", paid=-100), void("A", paid=-20, number=2)],
        [replacement("A")],
        [{"A": 120}, {}, {"A": 100}],
    ),
    "reversed and paid the same again, then all resent": (
        [line("A", paid_date="2024-01-15")],
        [line("A", paid=paid, paid_date="2024-02-15") for paid in (-100, 100)],
        [line("A", paid_date="2024-01-15"), *(line("A", paid=paid, paid_date="2024-02-15") for paid in (-100, 100))],
        [{"A": 100}] * 3,
    ),
    "a reversal and a new payment, both marked as replacements": (
        [line("A")],
        [replacement("R", "A", paid=-100), replacement("B", "A", paid=80)],
        [],
        [{"A": 100}, {"B": 80}, {"B": 80}],
    ),
    "the same under new ids": (
        [line("A")],
        [void("V", "A", paid=-100)],
        [replacement("B", "A", paid=80)],
        [{"A": 100}, {}, {"B": 80}],
    ),
    "a void with its own id, then a replacement without": (
        [line("A")],
        [void("V", "A")],
        [replacement("A", paid=80)],
        [{"A": 100}, {}, {"A": 80}],
    ),
    "sent again with fewer lines": (two_lines("A"), [line("A", paid=90)], [], [{"A": 120}, {"A": 90}, {"A": 90}]),
    "a chain": (
        [line("A")],
        [replacement("B", "A", paid=80)],
        [replacement("C", "B", paid=70)],
        [{"A": 100}, {"B": 80}, {"C": 70}],
    ),
    "replacements that all name the first": (
        [line("A")],
        [replacement("C", "A", paid=80)],
        [replacement("B", "A", paid=70)],
        [{"A": 100}, {"C": 80}, {"B": 70}],
    ),
    "a void that names the first": (
        [line("A")],
        [replacement("B", "A", paid=80)],
        [void("V", "A")],
        [{"A": 100}, {"B": 80}, {}],
    ),
    "a replacement before its original": ([replacement("B", "A", paid=80)], [line("A")], [], [{"B": 80}] * 3),
    "a whole chain in one file": (
        [replacement("C", "B", paid=70), line("A"), replacement("B", "A", paid=80)],
        [line("A")],
        [],
        [{"C": 70}] * 3,
    ),
    "two that name each other": ([replacement("A", "B"), replacement("B", "A", paid=80)], [], [], [{"B": 80}] * 3),
    "a void by bill type": ([admission("A")], [admission("A", bill_type_code="0118")], [], [{"A": 10000}, {}, {}]),
    "a void with nothing but its id": (
        [line("A")],
        [{"claim_id": "A", "claim_frequency_code": 8}],
        [],
        [{"A": 100}, {}, {}],
    ),
    "a void beside its original, with no paid date": ([void("A"), line("A", paid_date="2024-01-20")], [], [], [{}] * 3),
    "a negative line": ([line("A"), line("A", paid=-30, number=2)], [], [], [{"A": 70}] * 3),
    "a reversal and a new payment on one line number": (
        [line("A"), line("A", paid=-100), line("A", paid=80)],
        [line("A"), line("A", paid=-100), line("A", paid=100)],
        [],
        [{"A": 80}, {"A": 100}, {"A": 100}],
    ),
    "a later refund, sent twice": (
        two_lines("A"),
        [line("A", paid=-30)],
        [line("A", paid=-30)],
        [{"A": 120}, {"A": 90}, {"A": 90}],
    ),
    "a later reversal and payment": (
        two_lines("A"),
        [line("A", paid=-100), line("A", paid=80)],
        [],
        [{"A": 120}, {"A": 100}, {"A": 100}],
    ),
    "a reversal after the new payment": (
        [line("A")],
        [line("A", paid=80)],
        [line("A", paid=-100)],
        [{"A": 100}, {"A": 80}, {"A": 80}],
    ),
    "a refund under its own id": (
        [line("A")],
        [line("N", paid=-30, original_claim_id="A")],
        [],
        [{"A": 100}, {"A": 70}, {"A": 70}],
    ),
    "two versions go by paid date": (
        [line("A", paid=80, paid_date="2024-01-25"), *two_lines("A", paid_date="2024-01-15")],
        [],
        [],
        [{"A": 80}] * 3,
    ),
    "lines paid on different days": (
        [line("A", paid_date="2024-01-25"), line("A", paid=20, number=2, paid_date="2024-01-15")],
        [],
        [],
        [{"A": 120}] * 3,
    ),
    "line numbers 01 and 1": ([line("A", number="01"), line("A", number="1")], [], [], [{"A": 100}] * 3),
    "the amount on one line": (two_lines("A", second=None), [], [], [{"A": 100}] * 3),
}


@pytest.fixture(scope="module")
def stories(new_site):
    site = new_site()
    for month, day in enumerate([FEB, MAR, APR]):
        lines = [
            row | {name: f"{number}:{row[name]}" for name in ("claim_id", "original_claim_id") if row.get(name)}
            for number, story in enumerate(STORIES.values())
            for row in story[month]
        ]
        deliver(site, day, lines)
        site.run("claims", day, Step.AGGREGATE)
    return site


@pytest.mark.parametrize(("number", "story"), list(enumerate(STORIES)), ids=list(STORIES))
def test_live_claims_on_each_date(stories, number, story):
    found = [live(stories, day, f"{number}:%") for day in (FEB, MAR, APR)]
    assert [{key.partition(":")[2]: paid for key, paid in day.items()} for day in found] == STORIES[story][-1]


def test_files_of_one_delivery(site):
    twice = [line("twice", paid_date="2024-01-15"), line("twice", paid=20, number=2, paid_date="2024-01-25")]
    deliver(site, FEB, [*twice, line("split", paid=5, number=3), *two_lines("by path")], suffix="_1")
    deliver(site, FEB, [*twice, *two_lines("split"), line("by path", paid=90)], suffix="_2")
    site.run("claims", FEB, Step.AGGREGATE)
    assert live(site, FEB) == {"twice": 120, "split": 125, "by path": 90}


def test_history_dates_itself_and_a_late_claim_waits_for_its_delivery(new_site):
    site = new_site(history_lag_days=10)
    history = [
        line("paid", paid_date="2024-02-10"),
        line("paid", paid=-30, number=2, paid_date="2024-03-10"),
        line("unpaid", start="2024-01-25"),
    ]
    deliver(site, None, history)
    deliver(site, "2024-03-20", [line("late")])
    site.run("claims", APR, Step.AGGREGATE)
    assert live(site, FEB) == {}
    assert live(site, "2024-02-04") == {"unpaid": 100}
    assert live(site, MAR) == {"unpaid": 100, "paid": 100}
    assert live(site, APR) == {"unpaid": 100, "paid": 70, "late": 100}


YEAR = [line(f"C{month}", start=f"2023-{month:02}-10") for month in range(1, 13)]


def test_a_full_resend_makes_versions_only_of_what_changed(site):
    deliver(site, FEB, YEAR)
    site.run("claims", FEB, Step.AGGREGATE)
    deliver(site, MAR, [*YEAR[2:5], YEAR[6] | {"paid_amount": 80}, *YEAR[7:]], full=True)
    site.run("claims", MAR, Step.AGGREGATE)
    sql = """
        select claim_id, known_on::text, replaced_on::text from core.claim
        where known_on > :first or replaced_on is not null order by 1, 2
    """
    # C1 and C2 lie before its range.
    assert site.rows(sql, first=FEB) == [("C6", FEB, MAR), ("C7", FEB, MAR), ("C7", MAR, None)]
    deliver(site, APR, YEAR, full=True)
    site.run("claims", APR, Step.AGGREGATE)
    assert live(site, APR) == {row["claim_id"]: 100 for row in YEAR}


@pytest.mark.parametrize(
    ("bad_line", "voided"),
    [
        (line("X", start="2023-06-10", paid="lots", number=2), {"C3"}),
        (replacement("Y", "X", start="2023-06-10", paid="lots"), {"C3"}),
        (line("", start="2023-06-10", number=2), {"C3"}),
        (line("", start="2023-06-10", number=7), set()),
    ],
    ids=["its own line", "its replacement", "a line without an id", "a line that could be anyone's"],
)
def test_a_rejected_line_of_a_resend_neither_voids_nor_halves_its_claim(site, bad_line, voided):
    claim = two_lines("X", start="2023-06-10")
    deliver(site, FEB, [*YEAR, *claim])
    own = claim[:1] if bad_line["claim_line_number"] == 2 else []
    deliver(site, MAR, [*YEAR[:2], *own, bad_line, *YEAR[3:]], full=True)
    site.run("claims", MAR, Step.AGGREGATE)
    assert live(site, MAR) == {key: paid for key, paid in live(site, FEB).items() if key not in voided}
    assert ("voids nothing" in site.value("select message from reporting.load_audit where file like '%FULL'")) != bool(
        voided
    )


def test_lines_in_the_words_of_core(site):
    lines = [
        line("office", number=2, hcpcs_code="36415", diagnosis_code_1="E11.9", diagnosis_code_2="I10"),
        line("office", hcpcs_modifier_1="25", service_unit_quantity=2),
        *(
            line("rebilled", number=n, paid=paid, service_unit_quantity=paid / 100)
            for n, paid in enumerate([100, -100, 100])
        ),
        line("er", claim_type="institutional", bill_type_code="131", revenue_center_code="450", facility_npi="7"),
        line("old", start="2014-01-10", diagnosis_code_type=None, diagnosis_code_1="410.01", diagnosis_code_2="042"),
        admission("stay", end="2024-01-12", claim_end_date="2024-01-11", procedure_code_1="0270046")
        | {"admit_type_code": 3, "discharge_disposition_code": 3},
    ]
    deliver(site, FEB, lines)
    site.run("claims", FEB, Step.AGGREGATE)
    sql = (
        "select claim_id, claim_type, provider_id, diagnoses, services, units, is_emergency from core.claim order by 1"
    )
    assert site.rows(sql) == [
        ("er", "outpatient", "7", "10:I10", "99213", 1, True),
        ("office", "professional", "1000000001", "10:I10 10:E119", "99213 36415", 3, None),
        ("old", "professional", "1000000001", "9:41001 9:042", "99213", 1, None),
        ("rebilled", "professional", "1000000001", "10:I10", "99213", 1, None),
        ("stay", "inpatient", "2000000001", "10:J189", None, 1, None),
    ]
    sql = "select to_date, procedures, admission_type, discharged_to from core.claim where claim_id = 'stay'"
    assert site.rows(sql) == [(date(2024, 1, 12), "10:0270046", "elective", "nursing facility")]


def test_spans_make_enrolment_and_a_later_delivery_replaces_them(site):
    spans = [
        span("gaps", "2024-01-01", "2024-01-10"),
        span("gaps", "2024-01-20", "2024-01-31"),
        span("open", "2024-01-01", "9999-12-31"),
        span("dead", "2024-01-01", death_date="2024-01-15"),
        span("moved", "2023-01-01"),
    ]
    deliver(site, FEB, [line("A", "unknown")], spans)
    site.run("claims", FEB, Step.AGGREGATE)
    deliver(site, MAR, spans=[span("moved", "2024-01-01", "2024-01-31"), spans[2]])
    site.run("claims", MAR, Step.AGGREGATE)
    assert site.rows("select member_id, known_on::text, enrolment::text from core.member order by 1, 2") == [
        ("dead", FEB, "{[2024-01-01,2024-01-16)}"),
        ("gaps", FEB, "{[2024-01-01,2024-01-11),[2024-01-20,2024-02-01)}"),
        ("moved", FEB, "{[2023-01-01,)}"),
        ("moved", MAR, "{[2024-01-01,2024-02-01)}"),
        ("open", FEB, "{[2024-01-01,)}"),
    ]
    assert live(site, MAR) == {"A": 100}


def test_codes_that_only_look_like_a_void_or_an_admission(site):
    stay = {"admission_date": "2024-01-10", "drg_code": "194"}
    lines = [
        admission("swing bed", bill_type_code="18"),
        admission("void", bill_type_code="0118"),
        line("padded void", claim_frequency_code="08"),
        line("doctor's round", **stay),
        line("untyped", claim_type=None, **stay),
        admission("interim", bill_type_code="112", discharge_disposition_code=None),
    ]
    deliver(site, "2024-02-01", lines)
    with site.snapshot("claims"):
        pass
    assert site.rows("select claim_id, claim_type, discharged_to from core.claim order by 1") == [
        ("doctor's round", "professional", None),
        ("interim", "inpatient", "still in hospital"),
        ("swing bed", "outpatient", "home"),
        ("untyped", "inpatient", None),
    ]
