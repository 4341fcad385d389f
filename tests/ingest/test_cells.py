"""A cell is read rightly, rejected with its cause, or blocks its file if it is ambiguous."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from claimwatch.errors import Blocked
from claimwatch.pipeline import Step
from claimwatch.sources.claims import CLAIM_LINE
from tests.ingest.files import grid, read_file, workbook
from tests.plan import as_csv, deliver, line, span

RAW = {
    "claim_start_date": "from_date",
    "claim_line_number": "line_number",
    "person_id": "member_id",
    "diagnosis_code_1": "principal_diagnosis",
    "procedure_code_1": "procedures",
    "drg_code": "drg",
    "hcpcs_code": "service",
    "diagnosis_code_type": "diagnosis_system",
}


@pytest.fixture
def column(tmp_path):
    def read(header, *cells, **ingest):
        rows = [line("C", **{header: cell}) for cell in cells]
        found = read_file(tmp_path, as_csv(rows), **ingest)
        outcomes = {row["record"]: row[RAW.get(header, header)] for row in found.good}
        outcomes |= {row["record"]: f"! {row['cause']}" for row in found.rejected if row["column_name"] == header}
        return [outcomes[record] for record in sorted(outcomes)]

    return read


JAN_5 = date(2009, 1, 5)
CELLS = {
    "claim_start_date": {
        **dict.fromkeys(["20090105", "2009-01-05", "05-Jan-2009", "2009/1/5", "January 5, 2009", "05JAN2009"], JAN_5),
        **dict.fromkeys(["2009-01-05T23:30:00-05:00", "20090105.0", "1/5/2009 12:00:00 AM"], JAN_5),
        "1/25/2009": date(2009, 1, 25),
        "2008-02-29": date(2008, 2, 29),
        **dict.fromkeys(["20090231", "2009-02-29", "2009-04-31", "13/13/2009", "2009-01", "soon"], "! not a date"),
        "39818": "! a date that a spreadsheet turned into a number",
        "1/5/09": "! a year of two digits, which needs ingest.date_format",
        "1492-10-12": "! not a date from 1800 to 2299",
        **dict.fromkeys(["NULL", "9999-12-31", "1900-01-01", "1000-01-01"], "! blank"),
        "2062-01-05": "! a date of service after today",
    },
    "paid_date": {
        **dict.fromkeys(["", "NA", "null", "0000-00-00", "1900-01-01", "9999-12-31", "99999999", "2099-12-31"]),
        **dict.fromkeys(["10000101", "01/01/1000", "1/0/00", "00-Jan-00", "1/0/1900 12:00:00 AM", "00:00:00", "0"]),
        **dict.fromkeys(["1960-01-01", "01JAN1960", "1970-01-01T00:00:00Z", "12/31/1969", "1840-12-31"]),
        "20620105": "! a date of payment more than 90 days after today",
    },
    "paid_amount": {
        **dict.fromkeys(["$1,234.50", "1234.5", "1.234,50", "1 234,5", "1.2345e3", "USD 1234.50"], Decimal("1234.5")),
        **dict.fromkeys(["(80.00)", "80-", "-$80", "($80.00)", "\N{MINUS SIGN}80", "-79.9999"], Decimal(-80)),
        "$ -": Decimal(0),
        "N/A": None,
        **dict.fromkeys(["12,34,5", "about 5", "inf", "--5", "5 EUR", "1 2"], "! not an amount"),
        "1e9": "! an amount of a billion or more",
        "#VALUE!": "! a spreadsheet's error value",
    },
    "claim_line_number": {"01": 1, "1.0": 1, " 1 ": 1, "1.5": "! not a whole number from 0 to 2147483647"},
    "person_id": {
        **{text: text for text in ["007", "15E8524507170027", "3E04305", "a b/1.2"]},
        **dict.fromkeys([" 007 ", '="007"', "'007", "007.0", "007\0"], "007"),
        **dict.fromkeys(
            ["1.96201E+14", "1,96201E+14"], "! an id that a spreadsheet turned into a number in scientific notation"
        ),
        **dict.fromkeys(
            ["1,356,042", "1.356.042", "1\N{NO-BREAK SPACE}356 042", "\N{FULLWIDTH DIGIT ONE}356042"], "1356042"
        ),
        "113.769": "! an id that a spreadsheet wrote with a thousands point",
        "9" * 201: "! not an id of at most 200 characters on one line",
        "NA": "! blank",
    },
    "diagnosis_code_1": {
        "410.01": "41001",
        "41001": "41001",
        "042": "042",
        "0042": "0042",
        "i21.4": "I214",
        "E849.0": "E8490",
        **dict.fromkeys(["42", "38.9"], "! a code that has lost its leading zeros"),
        "4019.0": "! a code with its dot in the wrong place",
        "I10 I11": "! not a code",
    },
    "procedure_code_1": {"00.66": "0066", "0270046": "0270046", "270046": "! a code that has lost its leading zeros"},
    "drg_code": {"65": "065", "194.0": "194", "560-1": "560-1", "19.4": "019-4", "19.5": "! not a code"},
    "hcpcs_code": {"100": "00100", "j1100": "J1100"},
    "diagnosis_code_type": {
        **dict.fromkeys(["ICD10CM", " Icd-10-CM.", "ICD 10"], "icd-10-cm"),
        "snomed": "! not one of the column's values (icd-9-cm, icd-10-cm)",
    },
}


@pytest.mark.parametrize("header", CELLS)
def test_cells(column, header):
    assert dict(zip(CELLS[header], column(header, *CELLS[header]), strict=True)) == CELLS[header]


def test_a_blank_word_among_plain_ids(column):
    assert column("person_id", "A1", "NULL") == ["A1", "! blank"]


@pytest.mark.parametrize(
    ("header", "cells", "settings", "first"),
    [
        ("claim_start_date", ["01/02/2024", "01/25/2024"], {}, date(2024, 1, 2)),
        ("claim_start_date", ["01.02.2024", "25.01.2024"], {}, date(2024, 2, 1)),
        ("claim_start_date", ["02/02/2024"], {}, date(2024, 2, 2)),
        ("claim_start_date", ["01-02-2024"], {"date_format": "%d/%m/%Y"}, date(2024, 2, 1)),
        ("claim_start_date", ["01/25/2024"], {"date_format": "%d/%m/%Y"}, "! not a date"),
        ("claim_start_date", ["1/2/24"], {"date_format": "%m/%d/%y"}, date(2024, 1, 2)),
        ("paid_amount", ["1.234", "12,50"], {}, 1234),
        ("paid_amount", ["1.234", "12.50"], {}, Decimal("1.23")),
        ("paid_amount", ["1,234", "12,50"], {}, Decimal("1.23")),
        ("paid_amount", ["1,234"], {}, 1234),
        ("paid_amount", ["1.234"], {"decimal_mark": ","}, 1234),
    ],
)
def test_the_file_or_a_setting_settles_what_a_cell_leaves_open(column, header, cells, settings, first):
    assert column(header, *cells, **settings)[0] == first


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("claim_start_date", ["01/02/2024", "03/04/2024"], "ingest.date_format"),
        ("claim_start_date", ["01/02/2024", "25/01/2024", "01/25/2024"], "ingest.date_format"),
        ("paid_amount", ["", "NULL"], "blank on every row"),
        ("paid_amount", ["1.234", "80"], "ingest.decimal_mark"),
        ("diagnosis_code_1", ["42", "35", "389", "4019"], "lost their leading zeros"),
        ("diagnosis_code_1", ["389", "845", "V5811"], "lost their leading zeros"),
        ("procedure_code_1", ["309", "66", "3615"], "lost their leading zeros"),
    ],
)
def test_an_ambiguous_column_blocks_its_file(column, header, cells, cause):
    with pytest.raises(Blocked, match=f"{header}.*{cause}"):
        column(header, *cells)


@pytest.mark.parametrize("cells", [["389", "845", "0389"], ["389", "4019"], ["486", "311", "250", "401"]])
def test_codes_that_show_no_lost_zeros(column, cells):
    assert column("diagnosis_code_1", *cells) == cells


def test_one_column_of_numbers_can_lose_its_zeros_alone(tmp_path):
    rows = [line("A", diagnosis_code_1=code, diagnosis_code_2="0389") for code in ("389", "845")]
    with pytest.raises(Blocked, match="diagnosis_code_1 have lost"):
        read_file(tmp_path, as_csv(rows))


@pytest.mark.parametrize("blank", ["~", ".", " . ", "?", "-", "1000-01-01", "1/0/1900"])
def test_a_placeholder_is_a_blank_in_every_column(tmp_path, blank):
    columns = [column for column in CLAIM_LINE.columns if not column.needs_value]
    blanks = {header: blank for column in columns for header in column.headers}
    found = read_file(tmp_path, as_csv([line("A", **blanks), line("B", original_claim_id="A"), line(blank)]))
    assert {found.good[0][column.name] for column in columns} == {None}
    assert found.causes == [(3, "claim_id", "blank")]


ZERO = date(1960, 1, 1)


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ({"death_date": ZERO, "birth_date": "1955-03-14"}, {"death_date": None}),
        ({"enrollment_end_date": ZERO}, {"to_date": None}),
        ({"birth_date": ZERO}, {"birth_date": ZERO}),
        ({"birth_date": ZERO, "death_date": ZERO}, {"birth_date": ZERO, "death_date": None}),
        ({"start": ZERO, "end": "2024-12-31", "birth_date": "1955-03-14"}, {"from_date": ZERO}),
        ({"start": "1959-01-01", "death_date": ZERO, "birth_date": "1900-03-14"}, {"death_date": ZERO}),
        ({"start": "1900-01-01"}, {"from_date": date(1900, 1, 1)}),
    ],
)
def test_day_zero_is_a_blank_where_a_members_other_dates_rule_it_out(tmp_path, cells, read):
    [found] = read_file(tmp_path, as_csv([span(**cells)]), "claims/eligibility.csv").good
    assert {name: found[name] for name in read} == read


def test_day_zero_in_a_claim(tmp_path):
    rows = [line("A", admission_date=ZERO, discharge_date=ZERO), line("B", start=ZERO, end="2024-01-10")]
    found = read_file(tmp_path, as_csv(rows))
    assert (found.column("admission_date"), found.column("discharge_date")) == ([None], [None])
    assert found.causes == [(2, "claim_start_date", "blank")]


def test_a_payment_may_be_dated_90_days_past_its_delivery(tmp_path):
    rows = [line("A", paid_date="2024-05-01"), line("B", paid_date="2024-05-02")]
    found = read_file(tmp_path, as_csv(rows), "claims/2024-02-01/medical_claim.csv")
    assert found.causes == [(2, "paid_date", "a date of payment more than 90 days after the date of its delivery")]


def test_a_void_that_is_lost_with_a_rejected_row_is_reported(site):
    void = {"claim_frequency_code": "8"}
    rows = [line("A", **void, paid_date="2062-01-01"), line("B", **void), line("B", paid_date="2062-01-01")]
    deliver(site, None, [*rows, line("C", **void, start="9999-12-31"), line("D")])
    site.run("claims", through=Step.INGEST)
    assert site.rows("select claim_id from raw.medical_claim order by 1") == [("C",), ("D",)]
    assert "the void of 2 claims, so what was paid before stands" in site.value("select message from ledger.file")


def test_no_format_guesses_the_century_of_a_birth(tmp_path):
    found = read_file(tmp_path, as_csv([span(birth_date="1/2/30")]), "claims/eligibility.csv", date_format="%m/%d/%y")
    assert found.causes == [(1, "birth_date", "a year of two digits")]


def test_a_service_after_its_delivery_is_rejected(tmp_path):
    rows = [line("A", start="2024-02-01"), line("B", start="2024-02-02")]
    found = read_file(tmp_path, as_csv(rows), "claims/2024-02-01/medical_claim.csv")
    assert found.causes == [(2, "claim_start_date", "a date of service after the date of its delivery")]


def test_hhp_ranges_in_any_spacing_but_not_as_dates(tmp_path):
    text = "MemberID,Year,DSFS,CharlsonIndex,PayDelay\n1,y1,0-1 Month,1 - 2,28.0\n1,Y1,,2-Jan,\n1,Y1,,12,\n1,Y1,,0,-5\n"
    found = read_file(tmp_path, text, "hhp/claims.csv")
    assert [(row["dsfs"], row["charlson"], row["pay_delay"]) for row in found.good] == [("0- 1 month", "1-2", "28")]
    assert [cause[:23] for _, _, cause in found.causes] == ["a range that a spreadsh", *["not one of the column's"] * 2]


def test_what_a_workbook_has_destroyed(tmp_path):
    rows = [[1, "0-9", "F"], [2, datetime(2019, 10, 1), "F"], [1234567890123456789, "0-9", "F"]]
    found = read_file(tmp_path, workbook(A=[["MemberID", "AgeAtFirstClaim", "Sex"], *rows]), "hhp/Members.xlsx")
    assert found.causes == [
        (2, "AgeAtFirstClaim", "a range that a spreadsheet turned into a date"),
        (3, "MemberID", "an id that a spreadsheet turned into a number in scientific notation"),
    ]


def test_a_typed_number_is_never_ambiguous(tmp_path):
    found = read_file(tmp_path, workbook(A=grid([line("A", paid=1.234)])), "claims/medical_claim.xlsx")
    assert found.column("paid_amount") == [Decimal("1.23")]
