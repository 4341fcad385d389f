"""The member scorers from deliveries to the views: who is listed, what a night rescores, and the rules of time."""

from datetime import date
from itertools import product

import pandas as pd
import pytest

from claimwatch import scorers
from claimwatch.scorers.heart_attack import steps as heart_attack
from claimwatch.scorers.hospital_days import steps as hospital_days
from claimwatch.scorers.members import scoring
from tests.plan import admission, deliver, line, span
from tests.scorers.members.made_up import MEMBERS, is_ill, plan

FIRST, QUIET, NIGHT = "2024-01-01", "2024-01-05", "2024-01-10"
STAYS_A_YEAR = (0.25 * 5 + 0.75 * 0.5) / 3
HISTORY = "select * from reporting.member_risk_history where as_of = :day order by scorer, member_id"


@pytest.fixture(scope="module", autouse=True)
def only_member_scorers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scorers, "NAMES", [each.name for each in scorers.every_scorer() if each.entity == "member"])
        yield


def stocked(site):
    lines, spans = plan()
    spans += [span("no claims"), span("new", "2023-11-15"), span("left", end="2023-11-30")]
    spans += [span("died", death_date="2023-12-20"), span("twin"), span("dies in March", death_date="2024-03-01")]
    spans += [span("flagged dead", death_flag="1"), span("died in hospital")]
    lines += [admission("last", "died in hospital", "2023-12-10", discharge_disposition_code="20")]
    deliver(site, FIRST, lines, spans)
    deliver(site, QUIET, [line(f"visit {n}", f"P{n}", "2024-01-03") for n in (5, 6, 7)])
    news = [admission("stay", "P1", "2024-01-04", "2024-01-08", diagnosis_code_1="I509")]
    news += [line("visit 5", "P5", "2024-01-03", claim_frequency_code=8), line("late", "P2", "2023-06-01")]
    deliver(site, NIGHT, news)
    return site


@pytest.fixture(scope="module")
def site(new_site):
    site = stocked(new_site(heart_attack={"candidates": ["logistic"]}, hospital_days={"candidates": ["blend"]}))
    site.notes = [site.run("claims", day).notes for day in (FIRST, QUIET, NIGHT)][-1]
    return site


def risk(site, day, scorer="hospital_days"):
    return site.frame(HISTORY, day=day).query("scorer == @scorer").set_index("member_id")


@pytest.mark.parametrize("scorer", ["hospital_days", "heart_attack", "cost"])
def test_every_living_enrolled_member_is_listed(site, scorer):
    rows = risk(site, NIGHT, scorer)
    assert len(rows) == MEMBERS + 4
    assert not {"left", "died", "flagged dead", "died in hospital"} & set(rows.index)
    assert set(site.frame("select member_id from reporting.member_hcc")["member_id"]) == set(rows.index)
    assert rows.loc["no claims", ["score", "rank"]].notna().all()
    assert rows.at["no claims", "plan_member_id"] == "M-no claims"
    assert rows["tier"].value_counts().to_dict() == {"high": 16, "medium": 45, "low": 242, "unknown": 1}


def test_too_little_history_is_shown_as_that(site):
    row = risk(site, NIGHT).loc["new"]
    assert (row["tier"], row["reasons"]) == ("unknown", scoring.TOO_LITTLE_HISTORY)
    assert row[["score", "rank", "score_change", "admission_probability"]].isna().all()


@pytest.mark.parametrize("scorer", ["hospital_days", "heart_attack", "cost"])
def test_three_years_in_the_first_delivery_train_a_model_that_finds_the_ill(site, scorer):
    top = risk(site, FIRST, scorer).nsmallest(50, "rank")
    assert "best candidate" in site.notes[scorer]
    assert sum(map(is_ill, top.index)) >= 45
    assert top["reasons"].str.count("heart failure").mean() > 0.8


def test_the_days_and_the_chance_of_admission_are_near_the_truth(site):
    rows = risk(site, FIRST).filter(regex=r"^P", axis=0)
    assert rows["score"].mean() == pytest.approx(STAYS_A_YEAR * 2.5, rel=0.15)
    well, ill = rows["admission_probability"].groupby(is_ill).mean()
    assert well < 0.25 and ill > 0.6
    assert rows["admission_probability"].mean() == pytest.approx(0.75 * 0.15 + 0.25 * 0.81, abs=0.05)


def test_the_dollars_add_up(site):
    rows = risk(site, FIRST, "cost").filter(regex=r"^P", axis=0).sort_values("score")
    assert rows["score"].mean() == pytest.approx(STAYS_A_YEAR * 10_000 + 4 * 100, rel=0.15)
    assert rows["high_cost_probability"].is_monotonic_increasing
    assert rows["high_cost_probability"].mean() == pytest.approx(0.04, abs=0.02)


def test_the_card_of_cost_has_its_baselines_and_deciles(site):
    sql = "select distinct candidate, metric from reporting.model_metric where scorer = 'cost'"
    metrics = ["r2", "r2_capped", "share_in_top_1", "share_in_top_5", "predicted_to_actual_in_decile_10"]
    assert set(product(["last year's cost", "HCC score", "blend"], metrics)) <= set(site.rows(sql))


def test_members_who_differ_only_later_score_alike(site):
    rows = risk(site, NIGHT)
    assert rows.at["twin", "score"] == rows.at["dies in March", "score"]


def test_a_night_rescores_only_members_with_news(site):
    sql = """
        select member_id, scored_through::text from scores.member
        where added_in = (select edition_id from scores.current where sheet = 'hospital_days') order by 1
    """
    # P6 and P7 had news on the 5th, when the data date still held their windows back.
    expected = dict.fromkeys(["P1", "P2", "P5"], "2024-01-08") | dict.fromkeys(["P6", "P7"], "2024-01-05")
    assert dict(site.rows(sql)) == expected


def test_the_change_is_from_what_was_known_a_month_before(site):
    before, after = risk(site, QUIET, "heart_attack"), risk(site, NIGHT, "heart_attack")
    assert after.at["P1", "score_change"] > max(before.at["P1", "score_change"], 0)
    assert after.at["no claims", "score_change"] == 0


def test_a_date_gives_the_same_rows_alone_and_in_small_shards(site, new_site):
    other = stocked(new_site(**site.overrides, operations={"shard_members": 120}))
    for day in (NIGHT, FIRST):
        other.run("claims", day)
        pd.testing.assert_frame_equal(other.frame(HISTORY, day=day), site.frame(HISTORY, day=day))


def test_a_rerun_writes_nothing(site):
    before = site.row_versions()
    assert site.run("claims", NIGHT).status == "unchanged"
    assert site.row_versions() == before


@pytest.mark.parametrize("scorer", [hospital_days, heart_attack])
def test_a_late_claim_changes_no_training_row(site, scorer):
    with site.snapshot("claims", FIRST) as first:
        later = first.at(date.fromisoformat(NIGHT))
        examples = scorer.examples(later)
        assert scorer.examples(first).digest() == examples.digest()
        assert list(scorer.recent_features(later)) == list(examples.features)


def test_training_is_capped_by_halving_the_members(site, monkeypatch):
    monkeypatch.setitem(site.overrides, "heart_attack", {"training_members": 200})
    with site.snapshot("claims", FIRST) as snapshot:
        assert heart_attack.examples(snapshot).member.nunique() == pytest.approx(MEMBERS / 2, rel=0.2)


def test_a_few_weeks_of_claims_publish_nothing_and_say_why(new_site):
    site = new_site()
    deliver(site, FIRST, [admission("A", start="2023-12-01"), line("B", start="2023-12-20")], [span()])
    assert "nothing published: no member has 3 months of history" in site.run("claims", FIRST).notes["hospital_days"]
    assert site.value("select count(*) from reporting.member_risk") == 0
