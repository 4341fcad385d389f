"""The studies of hospital days and heart attack."""

from datetime import date

import pytest

from claimwatch.learning.outcomes import TooLittleData
from claimwatch.pipeline import Step
from claimwatch.scorers.heart_attack import steps as scorer
from claimwatch.scorers.heart_attack.clusters import BUCKETS, bucket_of
from claimwatch.studies import heart_attack, hospital_days, study_document, unlocked
from claimwatch.synthetic import generate
from tests.plan import deliver, line, span
from tests.scorers.members.made_up import plan


@pytest.fixture(scope="module")
def snapshot(new_site):
    site = new_site()
    deliver(site, None, *plan())
    with site.snapshot("claims") as snapshot:
        yield snapshot


def test_the_halves_share_no_member_and_split_each_bucket(snapshot):
    examples = scorer.examples(snapshot)
    training, bucket = heart_attack.training_half(examples, 0), bucket_of(examples.features)
    assert not set(examples.member[training]) & set(examples.member[~training])
    assert [training[bucket == number].mean() for number in (0, 2)] == pytest.approx([0.5, 0.5], abs=0.06)


def test_heart_attack_compares_methods_in_each_bucket(snapshot):
    comparison, kmeans, _ = heart_attack.study(snapshot)
    table = comparison.tables[0].set_index(["nine-month cost", "method"])
    assert list(table.index.unique(0)) == [*BUCKETS, "all"]
    best = table.loc[("all", "penalised logistic regression")]
    assert 0.7 < best["AUROC from"] < best["AUROC"] < best["AUROC to"]
    assert 0.6 < best["balanced accuracy from"] < best["balanced accuracy"] < best["balanced accuracy to"]
    assert 0 < kmeans.tables[0]["rows"].sum() <= best["rows"]
    assert any(axes.get_legend() for axes in kmeans.figures[0].axes)
    # The middle bucket is too thin for a cluster to get a forest.
    assert (BUCKETS[1], "forests, k-means clusters") not in table.index and comparison.notes


def test_a_run_goes_on_during_a_study_which_does_not_see_it(site):
    deliver(site, "2024-02-01", [line("C1")], [span()])
    site.run("claims", "2024-02-01", Step.INGEST)
    count = "select count(*) from core.claims(:source, :as_of)"
    with site.connect() as db, unlocked(db, site.settings, "claims", date(2024, 2, 2)) as studied:
        assert studied.read(count).iloc[0, 0] == 1
        deliver(site, "2024-02-02", [line("C2", start="2024-01-20")])
        site.run("claims", "2024-02-02", Step.AGGREGATE)
        assert (studied.read(count).iloc[0, 0], site.value("select count(*) from core.claim")) == (1, 2)


def test_too_few_events_make_no_study(snapshot):
    with pytest.raises(TooLittleData):
        heart_attack.study(snapshot.at(snapshot.as_of.replace(2021, 10, 1)))


def test_hospital_days_drops_training_members_only(site, monkeypatch):
    monkeypatch.setattr(hospital_days, "DRAWS", 2)
    monkeypatch.setitem(hospital_days.BOOSTERS, "tree", ({"max_depth": 2}, 10))
    generate(site.inbox, "hhp", 0.01)
    with site.snapshot("hhp") as snapshot:
        candidates, dropping, curves, search = (section.tables[0] for section in hospital_days.study(snapshot))
    assert {"constant", "age and sex", "linear", "network", "blend", "reference"} < set(candidates.index)
    assert len(dropping) == 8 and dropping["test rows"].nunique() == 1
    assert dropping["members dropped"].agg(["idxmin", "idxmax"]).tolist() == ["none", "all"]
    assert dropping[["linear RMSLE", "tree RMSLE"]].stack().between(0.2, 0.8).all()
    assert curves["training rows"].is_monotonic_increasing
    assert search["tuning RMSLE"].is_monotonic_increasing


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hospital_days", "heart_attack"])
def test_a_dated_source_s_study_renders_without_member_ids(snapshot, name):
    page = study_document(name, snapshot)
    assert "<table" in page and "<img" in page and ">P1" not in page
