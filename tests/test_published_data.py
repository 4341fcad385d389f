"""The known right answers for CMS's own files and the MIMIC demos, read from the reporting views."""

import pytest

from tests.site import TODAY

SOURCES = ["cms_bsa", "cms_synpuf", "mimic3", "mimic4"]


@pytest.fixture(scope="module")
def site(new_site, data):
    site = new_site()
    site.put("cms_synpuf", data / "cms_synpuf/sample_1")
    for source in ("cms_bsa", "mimic3", "mimic4"):
        site.put(source, data / source)
    site.outcomes = {source: site.run(source) for source in SOURCES}
    return site


@pytest.mark.parametrize(
    ("source", "admissions", "stays", "returns"),
    [("cms_synpuf", 5768, 5582, 525), ("mimic3", 129, 129, 11), ("mimic4", 275, 274, 52)],
)
def test_stays(site, source, admissions, stays, returns):
    sql = "select sum(admissions), count(*), count(*) filter (where returned) from reporting.stay where source = :s"
    assert site.rows(sql, s=source) == [(admissions, stays, returns)]


@pytest.mark.parametrize(("source", "deaths"), [("mimic3", 40), ("mimic4", 15)])
def test_deaths_are_excluded_and_every_other_mimic_stay_is_scored(site, source, deaths):
    sql = """
        select exclusion, score is not null, count(*) from reporting.stay
        left join reporting.readmission_risk using (source, stay_id) where source = :s group by 1, 2 order by 1
    """
    [excluded, scored] = site.rows(sql, s=source)
    assert excluded == ("ends in death", False, deaths)
    assert scored[:2] == (None, True)


def test_every_row_is_accounted_for(site):
    sql = "select rows_read, rows_loaded, rows_rejected from reporting.load_audit where file like '%Inpatient%_1.csv'"
    assert site.rows(sql) == [(5775, 5775, 0)]
    assert site.value("select sum(rows_rejected) from reporting.load_audit") == 0


def test_a_run_years_later_scores_the_end_of_the_data(site):
    sql = "select as_of::text, data_date::text from reporting.freshness where source = 'cms_synpuf'"
    assert site.rows(sql) == [(TODAY, "2010-12-31")]


def test_a_tiny_source_gets_its_baseline_and_says_so(site):
    assert "baseline" in site.outcomes["mimic3"].notes["readmission"]


def test_a_second_run_writes_nothing(site):
    before = site.row_versions()
    assert [site.run(source).status for source in SOURCES] == ["unchanged"] * len(SOURCES)
    assert site.row_versions() == before
