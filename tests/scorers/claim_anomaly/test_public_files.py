"""The scorer on files in CMS's layouts."""

import pandas as pd
import pytest

from claimwatch import synthetic
from tests.site import TODAY

SCORED = "select count(score), count(distinct rank) from reporting.claim_anomaly"


@pytest.mark.parametrize("pattern", ["*", "2008*"], ids=["with dictionaries", "without"])
def test_every_published_bsa_claim_is_scored(site, data, pattern):
    for file in (data / "cms_bsa").glob(pattern):
        site.put(f"cms_bsa/{file.name}", file)
    site.run("cms_bsa")
    assert site.rows(SCORED) == [(10, 10)]


@pytest.mark.parametrize(
    ("chosen", "has_dictionaries"),
    [({"also_run": ["lof", "ensemble"]}, True), ({"detector": "pca_mahalanobis"}, False)],
)
def test_every_bsa_claim_is_scored_by_a_stored_model(new_site, chosen, has_dictionaries):
    site = new_site(claim_anomaly=chosen)
    synthetic.generate(site.inbox, "cms_bsa", 0.003)
    for file in () if has_dictionaries else site.inbox.rglob("*Names.csv"):
        file.unlink()
    site.run("cms_bsa")
    count = site.value("select rows_loaded from reporting.load_audit where file like '%Inpatient%'")
    rows = site.frame("select * from reporting.claim_anomaly")
    assert site.rows(SCORED) == [(count, count)]
    assert 0.005 < rows["is_flagged"].mean() < 0.02
    assert rows["pca_mahalanobis_percentile"].notna().all()
    assert rows["lof_percentile"].notna().all() == has_dictionaries
    assert rows.loc[rows["is_flagged"], "reasons"].str.contains(r"DRG \d").all() != has_dictionaries


def test_a_claim_with_no_date_is_scored(site, data):
    for path in (data / "cms_synpuf_all_files").iterdir():
        if "Carrier" not in path.name and "Drug" not in path.name:
            site.put(f"cms_synpuf/{path.name}", path.read_bytes())
    [file] = site.inbox.glob("*/*Outpatient*")
    rows = pd.read_csv(file, dtype=str)
    rows.loc[0, ["CLM_ID", "SEGMENT", "CLM_FROM_DT", "CLM_THRU_DT"]] = ["1", "2", None, None]
    rows.to_csv(file, index=False)
    site.run("cms_synpuf")
    live = site.value("select count(*) from core.claims('cms_synpuf', :day)", day=TODAY)
    assert site.rows(SCORED) == [(live, live)]
    assert site.rows("select service_date from reporting.claim_anomaly where claim_id = '1'") == [(None,)]
