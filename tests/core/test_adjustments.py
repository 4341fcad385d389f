"""From a plan's lines to versions of claims."""

from datetime import date

import pytest

from claimwatch.pipeline import Step
from tests.plan import admission, as_csv, deliver, line, span

IDS = ("claim_id", "original_claim_id", "person_id")
FEB, MAR, APR = "2024-02-01", "2024-03-01", "2024-04-01"


def live(site, as_of, claims="%"):
    sql = "select claim_id, sum(paid_amount) from core.claims('claims', :as_of) where claim_id like :claims group by 1"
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
    "a line added alone": (two_lines("A"), [line("A", paid=300, number=3)], [], [{"A": 120}, {"A": 420}, {"A": 420}]),
    "a line changed alone": (two_lines("A"), [line("A", paid=25, number=2)], [], [{"A": 120}, {"A": 125}, {"A": 125}]),
    "a line changed twice in one delivery": (
        two_lines("A"),
        [line("A", paid=paid, number=2, paid_date=day) for paid, day in [(25, "2024-02-10"), (30, "2024-02-20")]],
        [],
        [{"A": 120}, {"A": 130}, {"A": 130}],
    ),
    "a line alone as a replacement": (
        two_lines("A"),
        [replacement("A", number=2)],
        [],
        [{"A": 120}, {"A": 100}, {"A": 100}],
    ),
    "the first line reversed, and repaid a month later": (
        two_lines("A"),
        [line("A", paid=-100)],
        [line("A", paid=80)],
        [{"A": 120}, {"A": 20}, {"A": 100}],
    ),
    "reversed whole": (two_lines("A", second=0), two_lines("A", -100, 0), [], [{"A": 100}, {}, {}]),
    "reversed in one row": (two_lines("A"), [line("A", paid=-120)], [], [{"A": 120}, {}, {}]),
    "sent again with its reversal": ([line("A")], [line("A"), line("A", paid=-100)], [], [{"A": 100}, {}, {}]),
    "reversed on a new line": (
        two_lines("A"),
        [line("A", paid=-100, number=3)],
        [line("A", paid=70)],
        [{"A": 120}, {"A": 20}, {"A": 90}],
    ),
    "lines paid on different days, all sent again": (
        [line("A", paid_date="2024-01-25"), line("A", paid=20, number=2, paid_date="2024-01-15")],
        [line("A", paid=90, paid_date="2024-01-25"), line("A", paid=20, number=2, paid_date="2024-01-15")],
        [],
        [{"A": 120}, {"A": 110}, {"A": 110}],
    ),
    "a reversal under another id with no link, and a repayment": (
        two_lines("A"),
        two_lines("R", -100, -20),
        [*two_lines("B"), *two_lines("R", -100, -20)],
        [{"A": 120}, {}, {"B": 120}],
    ),
    "two such reversals in one file": (
        [line(name, paid=paid) for name, paid in zip("ARBSC", [100, -100, 100, -100, 100], strict=True)],
        [],
        [],
        [{"A": 100}] * 3,
    ),
    "reversals and payments that all name the first": (
        [line("A")],
        [line("R", paid=-100, original_claim_id="A"), line("B", paid=100, original_claim_id="A")],
        [line("S", paid=-100, original_claim_id="A"), line("C", paid=70, original_claim_id="A")],
        [{"A": 100}, {"B": 100}, {"C": 70}],
    ),
    "a reversal of a replacement that names the first": (
        [line("A")],
        [replacement("B", "A", paid=80)],
        [line("R", paid=-80, original_claim_id="A")],
        [{"A": 100}, {"B": 80}, {}],
    ),
    "two refunds under their own ids": (
        [line("A")],
        [line("R", paid=-30, original_claim_id="A")],
        [line("S", paid=-20, original_claim_id="A")],
        [{"A": 100}, {"A": 70}, {"A": 50}],
    ),
    "a reversal that finds no payment": (
        [line("A")],
        [line("R", paid=-55)],
        [],
        [{"A": 100}, *[{"A": 100, "R": -55}] * 2],
    ),
    "a reversal and a new payment under one new id": (
        [line("A")],
        [replacement("B", "A", paid=-100), replacement("B", "A", paid=80, number=2)],
        [],
        [{"A": 100}, {"B": 80}, {"B": 80}],
    ),
    "a replacement with a refund line of its own": (
        [line("A")],
        [replacement("B", "A", paid=90), replacement("B", "A", paid=-30, number=2)],
        [],
        [{"A": 100}, {"B": 60}, {"B": 60}],
    ),
    "a replacement that names another member's claim": (
        [line("A", "other", start="2024-01-05", paid=9000)],
        [replacement("B", "A")],
        [],
        [{"A": 9000}, *[{"A": 9000, "B": 100}] * 2],
    ),
    "a replacement that corrects the member": (
        [line("A", "other")],
        [replacement("B", "A", paid=80)],
        [],
        [{"A": 100}, {"B": 80}, {"B": 80}],
    ),
    "the same under its own id": (
        [line("A", "other")],
        [replacement("A", paid=80)],
        [],
        [{"A": 100}, *[{"A": 80}] * 2],
    ),
    "a mother's and a child's corrections under one id": (
        [replacement("A", member="mother"), replacement("A", member="child"), line("B", "child")],
        [replacement("C", "B", member="mother", paid=1), replacement("D", "B", member="child", paid=2)],
        [],
        [{"A": 200, "B": 100}, *[{"A": 200, "C": 1, "D": 2}] * 2],
    ),
    "corrections that name no claim": (
        [replacement("B", "999999999")],
        [replacement("C", "999999999", paid=80)],
        [],
        [{"B": 100}, *[{"B": 100, "C": 80}] * 2],
    ),
    "unrelated corrections that all name one claim": (
        [line("A")],
        [replacement(name, "A", start=f"2024-01-2{n}") for n, name in enumerate("BCD")],
        [],
        [{"A": 100}, *[dict.fromkeys("ABCD", 100)] * 2],
    ),
    "replaced, and then back under its first id": (
        [line("A")],
        [replacement("B", "A", paid=80)],
        [replacement("A", "B", paid=70)],
        [{"A": 100}, {"B": 80}, {"A": 70}],
    ),
    "a payer's own adjustment": (
        [line("A")],
        [line("B", paid=80, bill_type_code="13I", original_claim_id="A")],
        [],
        [{"A": 100}, {"B": 80}, {"B": 80}],
    ),
    "a frequency code on one line of three": (
        [line("A"), line("A", paid=20, number=2), replacement("A", paid=3, number=3)],
        [line("A", paid=50, number=2), replacement("A", paid=4, number=3)],
        [line("A", paid=50, number=2), void("A", number=3)],
        [{"A": 123}, {"A": 54}, {}],
    ),
    "a late charge under the claim's id, sent twice": (
        [line("A")],
        [line("A", paid=42, bill_type_code="135")],
        [line("A", paid=42, bill_type_code="135"), line("A", paid=8, number=2, bill_type_code="135")],
        [{"A": 100}, {"A": 142}, {"A": 150}],
    ),
    "a total taken back in one row, beside new payments": (
        two_lines("A"),
        [line("A", paid=-120), *two_lines("A", 80, 40)],
        [line("A", paid=-120), line("A", paid=70)],
        [{"A": 120}, {"A": 120}, {"A": 70}],
    ),
    "what a refund left of a line taken back, beside a new payment": (
        two_lines("A"),
        [line("A", paid=-30)],
        [line("A", paid=-70), line("A", paid=80)],
        [{"A": 120}, {"A": 90}, {"A": 100}],
    ),
    "new payments before their reversals, one of them unchanged": (
        two_lines("A"),
        [*two_lines("A", 80), *two_lines("A", -100, -20)],
        [],
        [{"A": 120}, {"A": 100}, {"A": 100}],
    ),
    "a reversal that is marked as denied": (
        [line("A")],
        [line("R", paid=-100, claim_status="denied")],
        [line("S", paid=-55, claim_status="denied")],
        [{"A": 100}, {}, {"S": 0}],
    ),
    "replacements that name the first and reverse the last": (
        [line("A")],
        [replacement("B", "A", paid=-100), replacement("B", "A", paid=80, number=2)],
        [replacement("C", "A", paid=-80), replacement("C", "A", paid=70, number=2)],
        [{"A": 100}, {"B": 80}, {"C": 70}],
    ),
    "two replacements in one file": (
        two_lines("A"),
        [
            *two_lines("A", 90, 45, claim_frequency_code=7, paid_date="2024-02-10"),
            replacement("A", paid=40, number=2, paid_date="2024-02-20"),
        ],
        [],
        [{"A": 120}, {"A": 40}, {"A": 40}],
    ),
    "a payer in capitals": (
        [line("A", data_source="Acme")],
        [line("A", paid=80, data_source="ACME")],
        [],
        [{"A": 100}, *[{"A": 80}] * 2],
    ),
    "a denied line": ([line("A"), line("A", paid=20, number=2, claim_status="denied")], [], [], [{"A": 100}] * 3),
    "a payer named only later": (
        [line("A")],
        [line("A", paid=80, data_source="x")],
        [],
        [{"A": 100}, *[{"A": 80}] * 2],
    ),
}


@pytest.fixture(scope="module")
def stories(new_site):
    site = new_site(ingest={"changed_floor": 100})
    for month, day in enumerate([FEB, MAR, APR]):
        lines = [
            row | {name: f"{number}:{row[name]}" for name in IDS if row.get(name)}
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


def bill(claim_id, *amounts):
    return [admission(claim_id, paid=paid, number=number) for number, paid in enumerate(amounts, 1)]


def test_a_claims_total_is_refunded_or_reversed_on_any_of_its_lines(site):
    site.overrides["ingest"] = {"mappings": [{"table": "medical_claim", "claim_amounts": ["institutional"]}]}
    deliver(site, FEB, [row for name in "ABCD" for row in bill(name, 900, 900, 900)])
    deliver(site, MAR, [*bill("A", -100), *bill("B", -900), *bill("C", -100, -100, -100), *bill("D", 800, 0, 800)])
    site.run("claims", MAR, Step.AGGREGATE)
    assert live(site, MAR) == dict.fromkeys("ACD", 800)


def test_among_transactions_a_void_with_an_amount_takes_back_only_that(site):
    site.overrides["ingest"] = {"mappings": [{"table": "medical_claim", "rows": "transactions"}]}
    deliver(site, FEB, [line("A"), line("B"), line("C")])
    deliver(site, MAR, [void("A", paid=-100), line("A", paid=80), void("B", paid=-100), void("C")])
    site.run("claims", MAR, Step.AGGREGATE)
    assert live(site, MAR) == {"A": 80}


def test_refills_under_one_number_are_kept_and_a_void_finds_its_own(site):
    def fill(day, **columns):
        return {"claim_id": "RX", "claim_line_number": 1, "person_id": "P1", "dispensing_date": day} | columns

    deliver(site, FEB, [line("A")])
    fills = [fill(f"2024-01-0{day}", paid_amount=100) for day in (1, 2, 3)]
    site.put(f"claims/{FEB}/pharmacy_claim.csv", as_csv(fills))
    later = [fill("2024-01-01", paid_amount=90), fill("2024-01-02", claim_frequency_code=8)]
    site.put(f"claims/{MAR}/pharmacy_claim.csv", as_csv(later))
    site.run("claims", MAR, Step.AGGREGATE)
    sql = "select filled_on::text, cost from core.drug_fill where replaced_on is null order by 1"
    assert site.rows(sql) == [("2024-01-01", 90), ("2024-01-03", 100)]


def test_one_payers_full_resend_leaves_the_others_claims_and_members(site):
    claims = [line(f"{payer}{n}", data_source=payer) for payer in "ab" for n in (1, 2)]
    spans = [span(f"{payer}{n}", data_source=payer) for payer in "ab" for n in (1, 2)]
    deliver(site, FEB, claims, [span(), *spans])
    deliver(site, MAR, claims[:1], spans[:1], full=True)
    site.run("claims", MAR, Step.AGGREGATE)
    assert live(site, MAR).keys() == {"a1", "b1", "b2"}
    sql = "select member_id from core.member where replaced_on is null and upper_inf(enrolment) order by 1"
    assert site.rows(sql) == [("a1",), ("b1",), ("b2",)]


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


def test_one_id_under_two_members_or_two_payers_is_two_claims(site):
    lines = [line("1", "P1", paid=60), line("1", "P2", paid=500, number=2)]
    lines += [line("2", paid=paid, data_source=payer) for payer, paid in [("a", 70), ("b", 30)]]
    deliver(site, FEB, lines)
    deliver(site, MAR, [{"claim_id": "1", "claim_frequency_code": 8}, void("2", data_source="b")])
    site.run("claims", MAR, Step.AGGREGATE)
    sql = "select claim_id, member_id, paid_amount from core.claims('claims', :day) order by 1, 3"
    assert site.rows(sql, day=FEB) == [("1", "P1", 60), ("1", "P2", 500), ("2", "P1", 30), ("2", "P1", 70)]
    assert site.rows(sql, day=MAR) == [("1", "P1", 60), ("1", "P2", 500), ("2", "P1", 70)]
    counted = "select observed from reporting.quality_check where check_name like 'corrections that name no%'"
    assert site.rows(counted) == [(1,)]


def test_a_long_chain_leaves_its_last_claim_and_a_shared_filler_ends_none(site):
    chain = [replacement(f"C{n}", f"C{n - 1}", paid=n) for n in range(1, 401)]
    unrelated = [replacement(f"U{n}", "UNKNOWN", member=f"P{n % 7}") for n in range(2000)]
    deliver(site, FEB, [*reversed(chain), line("C0"), *unrelated])
    site.run("claims", FEB, Step.AGGREGATE)
    assert live(site, FEB, "C%") == {"C400": 400}
    assert len(live(site, FEB, "U%")) == 2000


def test_each_line_is_kept_as_versions(site):
    details = {"claim_line_start_date": "2024-01-11", "hcpcs_modifier_1": "25", "rendering_npi": "3"}
    deliver(site, FEB, [line("A", end="2024-01-12", allowed_amount=125, charge_amount=300, **details)])
    deliver(site, MAR, [line("A", end="2024-01-12", paid=20, number=2, hcpcs_code="36415", service_unit_quantity=2)])
    site.run("claims", MAR, Step.AGGREGATE)
    sql = """
        select replaced_on::text, service_date::text, service, modifiers, units, clinician_id, paid_amount,
            allowed_amount, charge_amount
        from core.claim_line order by known_on, line_number
    """
    first = ("2024-01-11", "99213", "25", 1, "3", 100, 125, 300)
    assert site.rows(sql) == [
        (MAR, *first),
        (None, *first),
        (None, "2024-01-10", "36415", None, 2, None, 20, None, None),
    ]


def test_a_drg_has_one_spelling_and_apr_never_passes_for_ms(site):
    spelt = {
        "291": [{"drg_code": "291"}, {"drg_code": "0291"}, {"drg_code": "291", "apr_drg_code": "194"}],
        "065": [{"drg_code": "65"}, {"drg_code": "0065", "drg_code_type": "ms-drg"}],
        "APR291": [{"drg_code": "291", "drg_code_type": "apr-drg"}, {"drg_code": None, "apr_drg_code": "291"}],
        "APR560-1": [{"drg_code": "560-1"}, {"drg_code": "5601"}, {"drg_code": None, "apr_drg_code": "560.1"}],
        None: [{"drg_code": "0000"}, {"drg_code": "0"}],
    }
    cases = [(drg, columns) for drg, ways in spelt.items() for columns in ways]
    deliver(site, FEB, [admission(f"{n:02}", f"P{n}", **columns) for n, (_, columns) in enumerate(cases)])
    site.run("claims", FEB, Step.AGGREGATE)
    assert site.rows("select drg from core.claim order by claim_id") == [(drg,) for drg, _ in cases]
