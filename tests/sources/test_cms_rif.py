"""CMS's research files: the published sample, and small files with what it lacks."""

from datetime import date
from decimal import Decimal

import pytest

from claimwatch.pipeline import Step
from claimwatch.scorers.claim_anomaly.rules import rules
from claimwatch.sources.cms_rif import ENTITLEMENT, MANAGED_CARE
from claimwatch.warehouse.statements import execute
from tests.plan import as_csv

CLAIMS = "select claim_id, care_setting, paid_amount, is_denied from core.claims('cms_rif', :day) order by claim_id"
ENROLMENT = "select member_id, cast(enrolment as text) from core.members('cms_rif', :day) order by member_id"


def test_the_published_sample_gives_its_totals(site, data):
    site.put("cms_rif", data / "cms_rif")
    site.run("cms_rif", through=Step.AGGREGATE)
    assert site.rows("select path from ledger.file where status != 'loaded' order by path") == [
        ("beneficiary_history.csv",),
        ("export_summary.csv",),
    ]
    assert site.value("select count(*) from ledger.rejected_row") == 0
    totals = "select count(*), sum(paid_amount) from core.claim"
    assert site.rows(totals) == [(89, Decimal("325265.22"))]
    assert site.rows(f"{totals} where care_setting = 'acute inpatient'") == [(16, Decimal("36386.46"))]
    assert site.value("select sum(paid_amount) from core.claim_line") == Decimal("325265.22")
    assert site.value("select count(*) from core.drug_fill") == 18
    assert site.rows("select distinct dual_status from core.member order by 1") == [("01",), ("03",), ("NA",)]
    # The file of 2018 says inside that it is of 2019.
    assert {days for _, days in site.rows(ENROLMENT, day="2026-01-01")} == {"{[2011-01-01,2021-06-01)}"}


def claim(claim_id, kind, paid, **columns):
    cells = {"CLM_ID": claim_id, "BENE_ID": "-1", "FINAL_ACTION": "F", "NCH_CLM_TYPE_CD": kind, "CLM_PMT_AMT": paid}
    return cells | {"CLM_FROM_DT": "19-Mar-2023", "CLM_THRU_DT": "21-Mar-2023"} | columns


def member(member_id, entitlement="3" * 12, managed_care=" " * 12):
    months = dict(zip(ENTITLEMENT + MANAGED_CARE, entitlement + managed_care, strict=True))
    return {"BENE_ID": member_id, "BENE_BIRTH_DT": "17-Jan-1942", "BENE_SEX_IDENT_CD": 2} | months


@pytest.fixture(scope="module")
def researcher(new_site):
    site = new_site()
    summary_file = {"BENE_ID": "-4", "BENE_BIRTH_DT": "17-Jan-1942", "BENE_DEATH_DT": "10-Feb-2023"}
    summary_file |= {
        f"{name}_{month:02}": code
        for month in range(1, 13)
        for name, code in {"MDCR_ENTLMT_BUYIN_IND": "C", "HMO_IND": "0"}.items()
    }
    files = {
        "beneficiary_2022": [member("-1"), member("-2")],
        "beneficiary_2023": [
            member("-1"),
            member("-2", "003333333333", "0000CC4400CC"),
            member("-3", "3" * 12, "C" * 12),
        ],
        "mbsf_abcd_2023": [summary_file],
        "inpatient": [
            *(claim("acute", 60, 9000, CLM_LINE_NUM=line, PRVDR_NUM="220135") for line in (1, 2, 3)),
            claim("denied", 60, 0, CLM_LINE_NUM=1, CLM_MDCR_NON_PMT_RSN_CD="N"),
            claim("long", 60, 500, CLM_LINE_NUM=1, PRVDR_NUM="222043"),
            claim("not final", 60, 700, CLM_LINE_NUM=1, FINAL_ACTION="N"),
            claim("unit", 60, 800, CLM_LINE_NUM=1, PRVDR_NUM="22T135"),
        ],
        "carrier": [
            claim("partly", 71, 60, LINE_NUM=1, LINE_PRCSG_IND_CD="N", LINE_NCH_PMT_AMT=0),
            claim("partly", 71, 60, LINE_NUM=2, LINE_PRCSG_IND_CD="A", LINE_NCH_PMT_AMT=0),
        ],
        "2024-07-01/hospice": [claim("hospice", 50, 90, CLM_LINE_NUM=1, BENE_ID="-3")],
        "2024-07-01/snf": [claim("nursing", 20, 80, CLM_LINE_NUM=1, BENE_ID="-3", CLM_FROM_DT="19MAR2023")],
        "2024-06-01/beneficiary_2022": [member("-1", managed_care="CCC000000000")],
        "2024-06-01/inpatient": [
            claim("long", 60, 500, CLM_LINE_NUM=1, FINAL_ACTION="N"),
            claim("unit", 60, 850, CLM_LINE_NUM=1, PRVDR_NUM="22T135"),
        ],
    }
    for name, rows in files.items():
        site.put(f"cms_rif/{name}.csv", as_csv(rows).replace(",", "|"))
    for day in ("2024-05-01", "2024-06-01"):
        site.run("cms_rif", day, Step.AGGREGATE)
    return site


def test_a_payment_counts_once_in_its_setting(researcher):
    assert researcher.rows(CLAIMS, day="2024-05-01") == [
        ("acute", "acute inpatient", 9000, False),
        ("denied", "acute inpatient", 0, True),
        ("long", "long-term care hospital", 500, False),
        ("partly", "professional", 60, False),
        ("unit", "inpatient rehabilitation", 800, False),
    ]


def test_a_later_delivery_restates_a_claim_or_ends_it(researcher):
    paid = {claim_id: paid for claim_id, _, paid, _ in researcher.rows(CLAIMS, day="2024-06-01")}
    assert paid == {"acute": 9000, "denied": 0, "partly": 60, "unit": 850}


def test_enrolment_leaves_out_managed_care_and_months_without_entitlement(researcher):
    assert researcher.rows(ENROLMENT, day="2024-05-01") == [
        ("-1", "{[2022-01-01,2024-01-01)}"),
        ("-2", "{[2022-01-01,2023-01-01),[2023-03-01,2023-05-01),[2023-07-01,2023-11-01)}"),
        ("-3", "{}"),
        ("-4", "{[2023-01-01,2023-02-11)}"),
    ]


def test_only_hospice_is_paid_in_a_month_of_managed_care(researcher):
    day = date(2024, 7, 1)
    with researcher.snapshot("cms_rif", day) as snapshot:
        execute(snapshot.db, "claim_anomaly/checked.sql", **snapshot.params)
        hits = snapshot.read(rules()["not_enrolled"].of_members)
    assert list(hits["claim_id"]) == ["nursing"]


def test_a_year_that_is_sent_again_leaves_the_next_as_it_was(researcher):
    assert researcher.rows(ENROLMENT, day="2024-06-01")[0] == ("-1", "{[2022-04-01,2024-01-01)}")
