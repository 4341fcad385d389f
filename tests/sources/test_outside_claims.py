"""Files that others wrote, in a plan's layout, reconcile to the cent with a plain sum."""

import json
import tomllib

import pandas as pd
import pytest

from claimwatch.errors import Blocked
from claimwatch.pipeline import Step
from tests.site import TODAY

IN_CORE = """
    select (select count(*) from core.claim), (select sum(paid_amount) * 100 from core.claim),
        (select count(*) from core.claim_line), (select sum(paid_amount) * 100 from core.claim_line),
        (select count(enrolment) from core.member where replaced_on is null)
"""


def read(folder, table):
    rows = pd.concat(pd.read_csv(path, dtype=str) for path in sorted(folder.glob(f"{table}*")))
    return rows.assign(cents=(rows["paid_amount"].astype(float) * 100).round()) if "paid_amount" in rows else rows


@pytest.mark.parametrize("name", ["nhds2010", pytest.param("meps", marks=pytest.mark.slow)])
def test_real_patients(site, data, name):
    site.put("claims", data / name)
    site.run("claims", through=Step.AGGREGATE)
    lines, members = read(data / name, "medical_claim"), read(data / name, "eligibility")["person_id"].nunique()
    cents = lines["cents"].sum()
    assert site.rows(IN_CORE) == [(lines["claim_id"].nunique(), cents, len(lines), cents, members)]


def test_the_tuva_demo_is_blocked_until_its_totals_count_once(site, data):
    site.put("claims", data / "tuva_demo")
    with pytest.raises(Blocked, match=r'claim_amounts = \["institutional"\]'):
        site.run("claims")
    site.overrides["ingest"] = {"mappings": [{"table": "medical_claim", "claim_amounts": ["institutional"]}]}
    site.run("claims")
    lines = read(data / "tuva_demo", "medical_claim")
    is_facility = lines["claim_type"] == "institutional"
    cents = [lines[~is_facility]["cents"].sum(), lines[is_facility].drop_duplicates("claim_id")["cents"].sum()]
    assert cents == [22_723_683, 28_902_462]
    for view in ("claim", "claim_line", "claim_anomaly"):
        form = "care_setting in ('professional', 'equipment')"
        by_kind = f"select sum(paid_amount) * 100 from reporting.{view} group by {form} order by 1"
        assert site.rows(by_kind) == [(each,) for each in cents]
    fills = read(data / "tuva_demo", "pharmacy_claim")
    assert site.rows("select count(*), sum(paid_amount) * 100 from reporting.fill") == [
        (len(fills), fills["cents"].sum())
    ]
    sql = "select principal_diagnosis_description, drg_description from reporting.claim where drg = '065'"
    [(diagnosis, drg)] = site.rows(sql)
    assert "infarction" in diagnosis.lower() and "infarction" in drg.lower()


def test_each_line_of_synpuf_is_kept(site, data):
    site.put("cms_synpuf", data / "cms_synpuf_all_files")
    site.run("cms_synpuf", through=Step.AGGREGATE)
    carrier = pd.concat(pd.read_csv(path, dtype=str) for path in (data / "cms_synpuf_all_files").glob("*Carrier*"))
    second = carrier.dropna(subset="HCPCS_CD_2").sort_values("CLM_ID")
    sql = """
        select service, line.paid_amount::float from core.claim_line as line inner join core.claim using (claim_key)
        where claim_type = 'professional' and line_number = 2 and service is not null order by line.claim_id
    """
    assert site.rows(sql) == list(zip(second["HCPCS_CD_2"], second["LINE_NCH_PMT_AMT_2"].astype(float), strict=True))
    assert site.value("select sum(paid_amount) from core.claim_line") == site.value(
        "select sum(paid_amount) from core.claim"
    )


def test_the_worked_cases_beside_the_data(new_site, data):
    """Each has an inbox, perhaps settings, a query and its right rows."""
    cases = sorted(data.parent.glob("cases/*/case.json")) or pytest.skip("there are no worked cases")
    for path in cases:
        case, settings = json.loads(path.read_text()), path.with_name("claimwatch.toml")
        site = new_site(
            inbox=str(path.with_name("inbox")), **tomllib.loads(settings.read_text()) if settings.exists() else {}
        )
        site.run(next(path.with_name("inbox").iterdir()).name, case.get("as_of", TODAY))
        found = [list(row.values()) for (row,) in site.rows(f"select to_json(found) from ({case['query']}) as found")]
        assert found == case["expected"], path.parent.name
