"""One simulated population, written as Tuva, CCLF and RIF."""

import shutil
from collections import Counter
from datetime import date

import pandas as pd
import pytest

from claimwatch import pipeline, scorers, synthetic
from claimwatch.core.stays import stays
from claimwatch.pipeline import Step

SOURCES = ("claims", "cms_cclf", "cms_rif")
# Each layout has its own ids, so a member is told by their birth date and sex.
OF_MEMBER = "inner join core.members(:source, :day) as member using (member_id)"
FIGURES = {
    "claims": f"""
        select birth_date, member.sex, provider_id, care_setting, from_date, to_date, paid_amount, is_denied, drg,
            procedures, modifiers, admission_type, discharged_to,
            (select string_agg(code, ' ' order by code) from string_to_table(services, ' ') as code),
            case when care_setting != 'equipment' then concat(units, diagnoses) end -- CCLF's file 6 has neither
        from core.claims(:source, :day) {OF_MEMBER}""",
    "fills": f"select birth_date, sex, filled_on, ndc, cost from core.drug_fills(:source, :day) {OF_MEMBER}",
    "enrolment": "select birth_date, sex, cast(enrolment as text) from core.members(:source, :day)",
}
STAY = ["admitted_at", "discharged_at", "principal_diagnosis", "admissions", "days_to_return", "is_observed"]


def figures(site, source, day):
    found = {name: Counter(site.rows(sql, source=source, day=day)) for name, sql in FIGURES.items()}
    with site.connect() as db, pipeline.loaded(db, site.settings, source, day) as snapshot:
        return found | {"stays": Counter(stays(snapshot)[STAY].astype(str).fillna("").itertuples(index=False))}


def generate(site, scale, seed, end, months, sources=SOURCES):
    for source in sources:
        synthetic.generate(site.inbox, source, scale, seed, end=end, months=months, medicare=True)
    return [date.fromisoformat(folder.name) for folder in sorted((site.inbox / sources[0]).glob("2*"))]


@pytest.mark.parametrize(
    ("scale", "seed", "end", "months"),
    [
        (0.002, 0, date(2025, 2, 15), 1),
        pytest.param(0.02, 1, date(2025, 8, 31), 11, marks=pytest.mark.slow),
        pytest.param(0.01, 2, date(2024, 6, 1), 4, marks=pytest.mark.slow),
    ],
)
def test_each_month_has_the_same_claims_dollars_enrolment_and_stays(site, scale, seed, end, months):
    by_day = {}
    for day in generate(site, scale, seed, end, months):
        for source in SOURCES:
            site.run(source, day, Step.AGGREGATE)
        tuva = by_day[day] = figures(site, "claims", day)
        for source in SOURCES[1:]:
            for name, rows in figures(site, source, day).items():
                assert rows
                assert rows == tuva[name], (day, source, name)
    for source in SOURCES[1:]:
        assert figures(site, source, min(by_day)) == by_day[min(by_day)], "a later delivery changed the past"
    assert site.value("select count(*) from ledger.rejected_row") == 0


@pytest.mark.slow
def test_zips_that_are_dropped_in_with_no_dated_folder_give_the_same(new_site):
    dated, undated = new_site(), new_site()
    for day in generate(dated, 0.005, 3, date(2025, 3, 15), 4, ["cms_cclf"]):
        shutil.copytree(dated.inbox / "cms_cclf" / str(day), undated.inbox / "cms_cclf", dirs_exist_ok=True)
        for site in (dated, undated):
            site.run("cms_cclf", day, Step.AGGREGATE)
        assert figures(undated, "cms_cclf", day) == figures(dated, "cms_cclf", day)


@pytest.mark.slow
def test_every_scorer_publishes_and_the_views_agree(site):
    generate(site, 0.03, 0, date(2025, 3, 15), 1)
    for source in SOURCES:
        # Two weeks after the newest list of members, and in another month.
        assert set(site.run(source, "2025-04-02").notes) == set(scorers.NAMES)
    months = site.frame("""
        select source, month, count(*) as members, sum(paid_amount) as paid, sum(admissions) as stays,
            sum(emergency_visits) as emergencies, sum(fills) as fills
        from reporting.member_month group by source, month""")
    assert (months.groupby("month").nunique().drop(columns="source") == 1).all(axis=None)
    assert months["fills"].min() > 0
    for view, kind in {"member_risk": "scorer", "readmission_risk": "as_of", "claim_rule_hit": "rule"}.items():
        counts = site.frame(f"select source, {kind}, count(*) as n from reporting.{view} group by 1, 2")
        by_source = counts.pivot(index=kind, columns="source", values="n")
        assert (by_source[list(SOURCES)].nunique(axis=1, dropna=False) == 1).all(), by_source
    flagged = "select claim_id from reporting.claim_anomaly where source = :source and is_flagged"
    for source in SOURCES:
        planted = pd.read_csv(synthetic.labels_file(site.inbox, source), dtype=str)["claim_id"]
        assert planted.isin(site.frame(flagged, source=source)["claim_id"]).mean() > 0.5
