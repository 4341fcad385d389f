"""The columns of a plan's three tables and of carrier lines, and the mappings that bear on them."""

import json
from datetime import date
from decimal import Decimal

import pytest
from pydantic import ValidationError

from claimwatch.ingest import inbox
from claimwatch.ingest.matching import Match, match
from claimwatch.ingest.parts import Part
from claimwatch.pipeline import Step
from claimwatch.settings.ingest import Ingest, Mapping
from claimwatch.sources import claims
from tests.ingest.files import read_file
from tests.plan import as_csv, deliver, line, span

ROSTER = "claims/eligibility.csv"


def fill(claim_id, **columns):
    keys = {"claim_id": claim_id, "claim_line_number": 1, "person_id": "P1"}
    return keys | {"dispensing_date": "2024-01-10", "paid_amount": 5} | columns


def matched(folder, path, settings):
    (folder / "claims" / path).write_text("")
    [file] = [file for file in inbox.files(str(folder), "claims") if file.path == path]
    return match(claims.SOURCE, Part(file, 1), settings)


def test_tuvas_older_names(tmp_path):
    row = line("A", patient_id="P7", member_id="M7", ms_drg_code="65", apr_drg_code="45.2")
    del row["person_id"]
    [found] = read_file(tmp_path, as_csv([row])).good
    read = [found[name] for name in ("member_id", "plan_member_id", "drg", "drg_type", "apr_drg")]
    assert read == ["P7", "M7", "065", "ms-drg", "045-2"]
    [found] = read_file(tmp_path, as_csv([row | {"person_id": "P1", "drg_code": "560-1", "drg_code_type": "APR"}])).good
    assert [found[name] for name in ("member_id", "drg", "drg_type")] == ["P1", "560-1", "apr-drg"]


@pytest.mark.parametrize("month", ["202402", "2024-02", "Feb 2024", "2/2024", "FEB2024", "February, 2024", "202402.0"])
@pytest.mark.parametrize("date_format", [None, "%Y%m%d"])
def test_a_month_of_enrolment(tmp_path, month, date_format):
    mapping = {"table": "eligibility", "columns": {"enrollment_start_date": "month", "enrollment_end_date": "month"}}
    rows = as_csv([{"person_id": "P1", "month": month}])
    [found] = read_file(tmp_path, rows, ROSTER, mappings=[mapping], date_format=date_format).good
    assert (found["from_date"], found["to_date"]) == (date(2024, 2, 1), date(2024, 2, 29))


def test_what_is_no_month(tmp_path):
    rows = [span(start=start, end="999912") for start in ("201012", "202413", "2024.1", "2024")]
    found = read_file(tmp_path, as_csv(rows), ROSTER, date_format="%d%m%y")
    assert [(row["from_date"], row["to_date"]) for row in found.good] == [(date(2012, 10, 20), None)]


def test_flags(tmp_path):
    rows = [span(death_flag=flag) for flag in ("1", "Y", "TRUE", "1.0", "0", "n", "False", "0.0", "", "maybe")]
    assert read_file(tmp_path, as_csv(rows), ROSTER).column("death_flag") == ["yes"] * 4 + ["no"] * 4 + [None] * 2


def test_drug_codes(tmp_path):
    rows = [
        fill("R", ndc_code=ndc) for ndc in ("00002032701", "2032701", "0002-0327-01", "00002-327-01", "00002-0327-1")
    ]
    assert set(read_file(tmp_path, as_csv(rows), "claims/pharmacy_claim.csv").column("ndc")) == {"00002032701"}


def test_carrier_lines_keep_their_places(tmp_path):
    text = (
        "DESYNPUF_ID,CLM_ID,CLM_FROM_DT,CLM_THRU_DT,HCPCS_CD_1,HCPCS_CD_3,PRF_PHYSN_NPI_1,PRF_PHYSN_NPI_2,"
        "LINE_NCH_PMT_AMT_1,LINE_NCH_PMT_AMT_2,LINE_NCH_PMT_AMT_3,LINE_ALOWD_CHRG_AMT_1\n"
        'M,1,20090105,20090105,,100,"1,2",03,10.50,,$7,x\n'
    )
    [found] = read_file(tmp_path, text, "cms_synpuf/Carrier_Claims.csv").good
    lists = [found[f"line_{name}"] for name in ("services", "clinicians", "paid", "allowed")]
    assert lists == [",,00100", "1 2,03", "10.50,,7.00", None]
    assert (found["services"], found["paid_amount"]) == ("00100", Decimal("17.5"))


def test_a_plans_three_tables_load_and_a_bad_cell_of_a_lenient_column_is_counted(site):
    lines = [
        line("A", claim_status="Denied", allowed_amount=120),
        line("B", claim_status="pended", allowed_amount="?!"),
    ]
    members = [span(practice='Elm "St" \\ é', DOC="7", record="x"), span("P2", practice="NULL")]
    deliver(site, "2024-02-01", lines, members)
    site.put("claims/2024-02-01/pharmacy_claim.csv", as_csv([fill("R", quantity=30)]))
    mapping = {"table": "eligibility", "pass_through": ["practice", "pcp", "record"], "columns": {"pcp": "DOC"}}
    site.overrides["ingest"] = {"mappings": [mapping]}
    site.run("claims", through=Step.INGEST)
    stored = site.rows("select claim_status, allowed_amount from raw.medical_claim order by record")
    assert stored == [("denied", 120), (None, None)]
    message = site.value("select message from ledger.file where raw_table = 'medical_claim'")
    assert "Left empty: claim_status: not one of the column's values (paid, denied), in 1 row from record 2" in message
    assert site.rows("select claim_id, quantity, paid_amount from raw.pharmacy_claim") == [("R", 30, 5)]
    [(first,), (second,)] = site.rows("select cast(attributes as text) from raw.eligibility order by record")
    assert (json.loads(first), second) == ({"practice": 'Elm "St" \\ é', "pcp": "7", "record": "x"}, None)


PERSONAL = "name first_name LastName MBR_LAST_NM BENE_1ST_NAME surname address addr_line_1 city zip_code phone"
IMPERSONAL = "practice_name pcp_name pcp_last_name pcp_phone plan_name ethnicity state mail_order risk_class_number"


@pytest.mark.parametrize("name", [*PERSONAL.split(), "HomePhone", "e-mail", "member_ssn", "social_security_number"])
def test_a_members_own_details_do_not_pass_through(name):
    for keys in ({"pass_through": [name]}, {"pass_through": ["note"], "columns": {"note": name}}):
        with pytest.raises(ValidationError, match="never loaded"):
            Mapping(table="eligibility", **keys)


def test_other_names_pass_through():
    assert Mapping(table="eligibility", pass_through=IMPERSONAL.split()).pass_through == tuple(IMPERSONAL.split())


@pytest.mark.parametrize(
    ("table", "key", "value"),
    [
        ("eligibility", "rows", "claims"),
        ("pharmacy_claim", "claim_amounts", []),
        ("medical_claim", "pass_through", ["a"]),
    ],
)
def test_a_key_for_another_table(table, key, value):
    with pytest.raises(ValidationError, match=f"{key} is only for"):
        Mapping(table=table, **{key: value})


def test_conventions_apply_to_the_files_that_their_mapping_reads_and_read_none_again(tmp_path):
    (tmp_path / "claims").mkdir()
    usual = Mapping(table="medical_claim", claim_amounts=["institutional"])
    own = Mapping(table="medical_claim", files=["CLM_*.txt"], rows="transactions")
    for mappings in ([usual, own], [own, usual], [own]):
        settings = Ingest(mappings=mappings)
        for path in ("CLM_1.txt.gz", "Medical Claims.csv", "CLM_medical_claim.txt"):
            found, applied = matched(tmp_path, path, settings), settings.mapping_for("medical_claim", path)
            assert found.layout.mapping.model_dump() == (applied or Mapping(table="medical_claim")).model_dump()
            assert found.reading == matched(tmp_path, "medical_claim.csv", Ingest()).reading
    assert Ingest(mappings=[own]).mapping_for("pharmacy_claim", "CLM_1.txt") is None


def test_a_full_marker_is_named_as_stored_ledgers_name_it():
    assert Match(is_marker=True).reading == "180c67426bd12add"
