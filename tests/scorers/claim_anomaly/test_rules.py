"""Each rule, with what breaks it and what is excused. The reference tables are invented, in their publishers' forms."""

import io

import openpyxl
import pandas as pd
import pytest

from tests.plan import admission, as_csv, deliver, line, span

AS_OF, DAY = "2024-06-01", "2024-01-10"
PAIRS_HEADER = [
    ["Codes and descriptions are the copyright of their owner, and all rights are reserved."],
    ["Column1/Column2 Edits"],
    ["Column 1", "Column 2", "*=in existence", "Effective", "Deletion", "Modifier", "PTP Edit Rationale"],
    ["", "", "prior to 1996", "Date", "Date", "0=not allowed", ""],
    ["", "", "", "", "*=no data", "1=allowed", ""],
    ["", "", "", "", "", "9=not applicable", ""],
]
PAIRS = [
    ["11111", "22222", "*", "19960101", "*", "1", "Standards of practice"],
    ["11111", "33333", "", "20200101", "*", "0", "Mutually exclusive"],
    ["11111", "44444", "", "20200101", "20231231", "0", "Misuse"],
    ["11111", "00555", "", "20200101", "20200101", "9", "Misuse"],
]
UNIT_LIMITS = (
    '"Codes are the copyright of their owner.\n\nAll rights reserved, in any form.",,,\r\n'
    '"HCPCS/\nCPT Code",Practitioner Services MUE Values,MUE Adjudication Indicator,MUE Rationale\r\n'
    "66666,2,1 Line Edit,Anatomy\r\n77777,{},3 Date of Service Edit: Clinical,Clinical: Data\r\n"
)
EXCLUDED = (
    "LASTNAME,FIRSTNAME,MIDNAME,BUSNAME,GENERAL,SPECIALTY,UPIN,NPI,DOB,ADDRESS,CITY,STATE,ZIP,EXCLTYPE,EXCLDATE,"
    "REINDATE,WAIVERDATE,WVRSTATE\r\n"
    'X,Y,,,OTHER,,,1900000001,19500101,"1 A ST, B",C,NY,10001,1128a1,20240105,00000000,00000000,\r\n'
    "X,Z,,,OTHER,,,1900000002,,1 A ST,C,NY,10001,1128b4,20200105,20230101,00000000,\r\n"
    ",,,SHOP,OTHER,,,0000000000,,1 A ST,C,NY,10001,1128a1,20200105,00000000,00000000,\r\n"
)
ADD_ONS = (
    "199001       12345       2013091\r\n"
    "199001       12346       2013091       May be billed with either\r\n"
    "299002       CCCCC       2013091       \r\n"
    "199003       12345       20130912023365\r\n"
)
FACILITY = {"claim_type": "institutional", "bill_type_code": "131"}


def of(service, paid=100, **columns):
    return {"hcpcs_code": service, "paid": paid} | columns


def stay(**columns):
    return {"make": admission, "end": "2024-01-15"} | columns


def bill(revenue, paid):
    return of(None, paid, revenue_center_code=revenue, **FACILITY)


# For each case, a member's claims as lists of lines, and the rule, lines and dollars of each claim that is hit.
CASES = {
    "two clinicians of a group": ([[of("99213", rendering_npi="3")], [of("99213", rendering_npi="4")]], []),
    "two bills with no service": ([[bill("0250", 80)], [bill("0450", 640)]], []),
    "again with another diagnosis": (
        [[of("27447", 1400)], [of("27447", 1400, diagnosis_code_2="E119")]],
        [("duplicate_line", "1", 1400)],
    ),
    "again with a small line": (
        [[of("27447", 1400)], [of("36415", 3), of("27447", 1400)]],
        [("duplicate_line", "2", 1400)],
    ),
    "twice on a claim": ([[of("99213"), of("99213", 90)]], [("duplicate_line", "2", 90)]),
    "a whole claim again": ([[of("99213"), of("36415", 3)]] * 2, [("duplicate", None, 103)]),
    "the denied line billed again": (
        [[of("99213"), of("20610", claim_status="denied")], [of("99213", claim_status="denied"), of("20610")]],
        [],
    ),
    "repeats on claims of their own": ([[of("71045")], *[[of("71045", hcpcs_modifier_1="76")]] * 2], []),
    "a changed claim": ([[of("G0463", **FACILITY)], [of("G0463", condition_code_1="D9", **FACILITY)]], []),
    "units over three days": ([[of("77777", service_unit_quantity=9, end="2024-01-12")]], []),
    "a denied test for men": ([[of("99213"), of("84153", claim_status="denied")]], []),
    "both knees": ([[of("20610", hcpcs_modifier_1="LT"), of("20610", hcpcs_modifier_1="RT")]], []),
    "repeated tests": ([[of("84132"), *[of("84132", hcpcs_modifier_1="91")] * 2]], []),
    "on two days of a claim": (
        [[of("97110", end="2024-01-12", claim_line_start_date=day) for day in (DAY, "2024-01-12")]],
        [],
    ),
    "a part": ([[of("11111"), of("22222", 40)]], [("unbundled", "2", 40)]),
    "a part on another claim": ([[of("22222", 40)], [of("11111")]], [("unbundled", "1", 40)]),
    "a part set apart": ([[of("11111"), of("22222", hcpcs_modifier_2="XS")]], []),
    "a part never set apart": ([[of("11111"), of("33333", 5, hcpcs_modifier_1="59")]], [("unbundled", "2", 5)]),
    "edits that have ended": ([[of("11111"), of("44444"), of("00555")]], []),
    "a part by another": ([[of("11111")], [of("22222", billing_npi="5")]], []),
    "a part of a denied whole": ([[of("11111", claim_status="denied"), of("22222")]], []),
    "a hospital's own pairs": (
        [[of("11111", **FACILITY), of("22222", **FACILITY), of("88888", 30, **FACILITY)]],
        [("unbundled", "3", 30)],
    ),
    "past a line's limit": ([[of("66666", 50, service_unit_quantity=5)]], [("too_many_units", "1", 30)]),
    "a line's limit on each": ([[of("66666", service_unit_quantity=2), of("66666", hcpcs_modifier_1="59")]], []),
    "past a day's limit": (
        [[of("77777", service_unit_quantity=3)], [of("77777", 80, service_unit_quantity=2, hcpcs_modifier_1="59")]],
        [("too_many_units", "1", 40)],
    ),
    "within a later limit": ([[of("77777", service_unit_quantity=5, start="2024-04-02")]], []),
    "an add-on with another service": ([[of("99213"), of("99001", 20)]], [("add_on_alone", "2", 20)]),
    "an add-on with its primary": ([[of("12346")], [of("99001")]], []),
    "an add-on to anything": ([[of("99213"), of("99002")]], []),
    "an add-on to nothing": ([[of("99002")]], [("add_on_alone", "1", 100)]),
    "an add-on no longer": ([[of("99003")]], []),
    "an excluded clinician": ([[of("99213", rendering_npi="1900000001")]], [("excluded_provider", "1", 100)]),
    "before the exclusion": ([[of("99213", billing_npi="1900000001", start="2024-01-04")]], []),
    "reinstated or without an NPI": ([[of("99213", billing_npi="1900000002", rendering_npi="0000000000")]], []),
    "a prostate in a woman": ([[of("99213", diagnosis_code_2="C61")]], [("sex_or_age_conflict", None, 100)]),
    "the same in ICD-9": (
        [[of("99213", diagnosis_code_1="185", diagnosis_code_type="icd-9-cm")]],
        [("sex_or_age_conflict", None, 100)],
    ),
    "excused by a modifier": ([[of("55700", hcpcs_modifier_1="KX")]], []),
    "excused by a condition": ([[of("55700", condition_code_2="45", **FACILITY)]], []),
    "a distinct visit": ([[of("G0463", **FACILITY)], [of("G0463", condition_code_1="G0", **FACILITY)]], []),
    "excused by a diagnosis": ([[of("55700", diagnosis_code_2="F640")]], []),
    "a child's check-up at 63": ([[of("99392")]], [("sex_or_age_conflict", None, 100)]),
    "an office visit in hospital": ([[stay()], [of("99214", start="2024-01-12")]], [("during_stay", "1", 100)]),
    "a hospital visit in hospital": ([[stay()], [of("99232", start="2024-01-12")]], []),
    "on the first and last days": ([[stay()], [of("99214")], [of("99214", start="2024-01-15")]], []),
    "an MCC": ([[stay(drg_code="193", paid=15_000, diagnosis_code_2="J9601")]], []),
    "a CC": ([[stay(diagnosis_code_2="N179")]], []),
    "a CC for an MCC": (
        [[stay(drg_code="193", paid=15_000, diagnosis_code_2="N179")]],
        [("unsupported_drg", None, 5000)],
    ),
    "a new knee with no operation": ([[stay(drg_code="470", paid=14_000)]], [("drg_procedure_conflict", None, 4000)]),
    "an operation for pneumonia": ([[stay(procedure_code_1="0SRC0J9")]], [("drg_procedure_conflict", None, 0)]),
}


def rows_of(name, claims):
    for place, lines in enumerate(claims):
        for number, columns in enumerate(lines, 1):
            own = {key: value for key, value in columns.items() if key != "make"}
            if "make" in columns:
                own = {"diagnosis_code_2": "N179"} | own
            yield columns.get("make", line)(f"{name} {place}", name, number=number, **own)


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(saved)
    return saved.getvalue()


@pytest.fixture(scope="module")
def ruled(new_site):
    site = new_site()
    lines = [row for name, (claims, _) in CASES.items() for row in rows_of(name, claims)]
    for number in range(25):
        knee = {"drg_code": "470", "paid": 14_000, "procedure_code_1": "0SRC0J9"}
        lines += [admission(f"K{number}", f"K{number}", **knee), admission(f"L{number}", f"L{number}", drg_code="195")]
    members = dict.fromkeys(row["person_id"] for row in lines)
    deliver(site, "2024-05-01", lines, [span(name) for name in members])
    site.put("reference/ccipra-v300r0-f1.TXT", "".join("\t".join(row) + "\r\n" for row in PAIRS_HEADER + PAIRS))
    site.put("reference/ccioph-v300r0-f1.xlsx", workbook([*PAIRS_HEADER, ["11111", "88888", *PAIRS[0][2:]]]))
    site.put("reference/MCR_MUE_PractitionerServices_Eff_01-01-2024.csv", UNIT_LIMITS.format(4))
    site.put("reference/MCR_MUE_PractitionerServices_Eff_04-01-2024.csv", UNIT_LIMITS.format(6))
    site.put("reference/AOC_V2024Q1-F-MCR.txt", ADD_ONS)
    site.put("reference/UPDATED.csv", EXCLUDED)
    site.run("claims", AS_OF)
    site.hits = site.frame("select * from reporting.claim_rule_hit order by claim_id").replace({float("nan"): None})
    return site


@pytest.mark.parametrize("name", CASES)
def test_a_rule_names_its_lines_and_dollars(ruled, name):
    hits = ruled.hits[ruled.hits["member_id"] == name]
    assert list(hits[["rule", "line_numbers", "amount"]].itertuples(index=False, name=None)) == CASES[name][1]


def test_a_hit_can_be_cited(ruled):
    cited = "select authority, effective_on::text, effective_until::text from reporting.claim_rule_hit"
    assert ruled.rows(f"{cited} where claim_id in ('a part 0', 'past a day''s limit 1') order by claim_id") == [
        ("CMS's NCCI procedure-to-procedure edits, ccipra-v300r0-f1.TXT", "1996-01-01", None),
        ("CMS's medically unlikely edits, MCR_MUE_PractitionerServices_Eff_01-01-2024.csv", "2024-01-01", "2024-03-31"),
    ]


def test_the_offending_line_has_the_reason_and_lines_add_up_to_their_claims(ruled):
    lines = "select excess_amount, split_part(reasons, ',', 1) from reporting.claim_line where claim_id = 'a part 0'"
    assert ruled.rows(f"{lines} order by line_number") == [(0, "Nothing stands out"), (40, "Unbundled: line 2")]
    sums = "select claim_id, sum(excess_amount), sum(expected_amount) from reporting.{} group by 1 order by 1"
    assert ruled.rows(sums.format("claim_line")) == ruled.rows(sums.format("claim_anomaly"))


def test_rules_and_lines_are_judged_before_payment(ruled):
    pending = [line("new", "a CC", "2024-02-01", paid=25, number=n, hcpcs_code=f"{n}" * 5) for n in (1, 2)]
    (ruled.folder / "pending.csv").write_text(as_csv(pending))
    [row] = pd.read_csv(io.StringIO(ruled.cli("score", "pending.csv", "--as-of", AS_OF).stdout)).itertuples()
    assert (row.is_flagged, row.excess_amount, row.reasons[:17]) == (True, 25, "Unbundled: line 2")


def test_a_night_follows_a_void_and_a_new_table(ruled, copy_of):
    site = copy_of(ruled, own_inbox=True)
    hit = "select claim_id from reporting.claim_rule_hit where rule = :rule order by 1"
    deliver(site, "2024-06-02", [line("a part on another claim 1", "a part on another claim", claim_frequency_code=8)])
    site.run("claims", "2024-06-02")
    assert site.rows(hit, rule="unbundled") == [
        ("a hospital's own pairs 0",),
        ("a part 0",),
        ("a part never set apart 0",),
    ]
    site.put("reference/2024-06-02/UPDATED.csv", EXCLUDED.replace("20240105", "20240101"))
    site.run("claims", "2024-06-02")
    assert site.rows(hit, rule="excluded_provider") == [("an excluded clinician 0",), ("before the exclusion 0",)]


def test_status_says_which_rules_are_off(site):
    deliver(site, "2024-02-01", [line("C1")])
    site.put("reference/UPDATED.csv", EXCLUDED)
    site.run("claims", AS_OF)
    shown = site.cli("status").stdout
    assert "unbundled" in shown and "ccipra" in shown and "excluded_provider" not in shown
