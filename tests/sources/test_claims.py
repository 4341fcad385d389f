"""A plan's files, from the inbox to the reporting views."""

from datetime import date

import pandas as pd
import pytest

from claimwatch.core.stays import stays as stays_of
from claimwatch.errors import Blocked
from claimwatch.pipeline import Step
from claimwatch.synthetic import generate
from tests.plan import deliver, line, span

CLAIMS = """
    select claim_id, member_id, provider_id, claim_type, from_date, to_date, paid_amount, nullif(drg, '000'),
        diagnoses, procedures
    from core.claim where source = :source order by claim_id
"""


def in_tuva_layout(inpatient):
    """Segments become lines, each with the first segment's header fields."""
    first = inpatient.sort_values("SEGMENT").drop_duplicates("CLM_ID").set_index("CLM_ID")
    header = first.loc[inpatient["CLM_ID"]].reset_index()
    names = {
        "claim_id": "CLM_ID",
        "person_id": "DESYNPUF_ID",
        "claim_start_date": "CLM_ADMSN_DT",
        "claim_end_date": "NCH_BENE_DSCHRG_DT",
        "facility_npi": "PRVDR_NUM",
        "drg_code": "CLM_DRG_CD",
        "procedure_code_1": "ICD9_PRCDR_CD_1",
    } | {f"diagnosis_code_{n}": f"ICD9_DGNS_CD_{n}" for n in range(1, 11)}
    lines = pd.DataFrame({name: header[own] for name, own in names.items()})
    return lines.assign(
        claim_line_number=inpatient["SEGMENT"], paid_amount=inpatient["CLM_PMT_AMT"], bill_type_code=111
    )


def test_synpuf_inpatient_claims_in_this_layout_give_the_same_stays_and_totals(site, data):
    folder = data / "cms_synpuf/sample_1"
    site.put("cms_synpuf", folder)
    inpatient = pd.read_csv(next(folder.glob("*Inpatient*")), dtype=str)
    site.put("claims/medical_claim.parquet", in_tuva_layout(inpatient).to_parquet())
    stays = {}
    for source in ("claims", "cms_synpuf"):
        site.run(source, through=Step.AGGREGATE)
        with site.snapshot(source) as snapshot:
            stays[source] = stays_of(snapshot)[
                ["stay_id", "admitted_at", "discharged_at", "admissions", "days_to_return"]
            ]
    assert site.rows(CLAIMS, source="claims") == site.rows(CLAIMS, source="cms_synpuf")
    totals = site.rows("select count(*), sum(paid_amount) from core.claim where source = 'claims'")
    assert totals == [(5768, 55_731_120)]
    pd.testing.assert_frame_equal(stays["claims"], stays["cms_synpuf"])
    assert (len(stays["claims"]), stays["claims"]["days_to_return"].count()) == (5582, 525)


def test_rows_and_dollars_reconcile_from_file_to_published_view(site):
    first = [
        line("kept"),
        line("replaced"),
        line("stranger", "P9", paid=7),
        line("uncovered", start="2019-01-10", paid=3),
    ]
    deliver(site, "2024-02-01", [*first, line("bad", paid=40, start="x")], [span()])
    deliver(site, "2024-03-01", [line("kept"), line("replaced", paid=80)])
    deliver(site, "2024-04-01", [line("not yet known", paid=9)])
    site.run("claims", "2024-03-01")
    sql = """
        select rows_read, dollars_read, dollars_rejected, dollars_not_live, dollars_published, claims_published
        from reporting.load_audit where file like '%claim.csv' order by file
    """
    assert site.rows(sql) == [(5, 250, 40, 100, 110, 3), (2, 180, 0, 100, 80, 1), (1, 9, 0, 9, 0, 0)]
    assert site.rows("select count(*), sum(paid_amount) from reporting.claim_anomaly") == [(4, 190)]
    sql = "select observed from reporting.quality_check where check_name like 'member_id not in%' and observed > 0"
    assert site.rows(sql) == [(1,)]


@pytest.mark.slow
def test_a_first_delivery_trains_that_day_and_a_resend_reopens_no_review(site):
    generate(site.inbox, "claims", 0.03, end=date(2025, 6, 8), nights=0)
    site.run("claims", "2025-06-08")
    models = site.rows("select scorer, dated_on::text from reporting.model order by 1")
    assert models == [
        (name, "2025-06-08") for name in ("claim_anomaly", "heart_attack", "hospital_days", "readmission")
    ]
    flagged = site.value("select claim_id from reporting.claim_anomaly where rank = 1")
    assert site.cli("review", "dismissed", "--claim", flagged).returncode == 0

    lines = pd.read_csv(site.inbox / "claims/2025-06-08/medical_claim.csv", dtype=str)
    changed = lines.index[lines["claim_id"] != flagged][0]
    lines.loc[changed, "paid_amount"] = "12.34"
    site.put("claims/2025-07-08/medical_claim.csv", lines.sample(frac=1, random_state=0).to_csv(index=False))
    site.put("claims/2025-07-08/FULL", "")
    site.run("claims", "2025-07-08")
    news = "select distinct claim_id from core.claim where '2025-07-08' in (known_on, replaced_on)"
    assert site.rows(news) == [(lines.loc[changed, "claim_id"],)]
    assert site.value("select decision from reporting.claim_anomaly where claim_id = :id", id=flagged) == "dismissed"
    audited = site.value("select sum(dollars_published) from reporting.load_audit")
    assert audited == site.value("select sum(paid_amount) from reporting.claim_anomaly")


@pytest.mark.parametrize("with_both", ["eligibility", "medical_claim"])
def test_files_that_name_members_by_different_ids_block_until_a_mapping_joins_them(site, with_both):
    rows = {"medical_claim": line("C1", member_id="M-P1"), "eligibility": span()}
    del rows[next(table for table in rows if table != with_both)]["person_id"]
    deliver(site, "2024-02-01", [rows["medical_claim"]], [rows["eligibility"]])
    with pytest.raises(Blocked, match=r'columns\.person_id = "member_id"') as blocked:
        site.run("claims", through=Step.AGGREGATE)
    assert "P1" not in str(blocked.value)
    site.overrides["ingest"] = {"mappings": [{"table": with_both, "columns": {"person_id": "member_id"}}]}
    site.run("claims", through=Step.AGGREGATE)
    assert site.rows("select member_id from core.claim inner join core.member using (member_id)") == [("M-P1",)]
