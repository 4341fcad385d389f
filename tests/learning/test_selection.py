from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from claimwatch.learning import archive
from claimwatch.learning.candidates import CLASSIFIERS, REGRESSORS, constant, encoded, simple_classifier
from claimwatch.learning.estimators import BoostedClassifier
from claimwatch.learning.examples import Examples
from claimwatch.learning.metrics import Aim, auroc
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.selection import select
from claimwatch.learning.splits import split
from claimwatch.settings.readmission import Classifier
from tests.learning.made_up import made_up


def short_list(*names):
    return {"baseline": simple_classifier("age"), **{name: CLASSIFIERS[name] for name in names}}


def dated(examples):
    days = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(len(examples.outcome)) % 730, "D"))
    return replace(examples, predicted_on=days, closes_on=days + pd.Timedelta(days=30))


@pytest.fixture(scope="module")
def lookalikes():
    """Ten near-identical stays a person, with a random label a person."""
    random, person = np.random.default_rng(0), np.repeat(np.arange(1000), 10)
    features = pd.DataFrame(random.normal(size=(1000, 8))[person] + random.normal(0, 0.001, (10_000, 8)))
    features = features.add_prefix("x").rename(columns={"x0": "age"})
    return Examples(features, random.integers(0, 2, 1000)[person], pd.Series(person).astype("str"))


@pytest.mark.parametrize("calendar", [lambda examples: examples, dated], ids=["undated", "dated"])
def test_knowing_a_member_again_earns_nothing(lookalikes, calendar):
    figures = select(calendar(lookalikes), short_list("xgboost"), 0).card["metrics"]["xgboost"]
    assert figures["auroc"] == pytest.approx(0.5, abs=0.12)  # three standard errors, with 200 people tested


def test_cross_fitted_scores_do_not_know_their_own_member(lookalikes):
    memoriser = encoded(lambda seed: BoostedClassifier({"max_depth": 10}, rounds=20, patience=None))
    fitted = select(lookalikes, {"memoriser": memoriser}, 0, cross_fit=True).fitted
    scores = fitted.explained(lookalikes.features, lookalikes.member)
    assert scores.index.equals(lookalikes.features.index)
    assert auroc(lookalikes.outcome, scores["score"]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("name", ["balanced_logistic", "balanced_xgboost"])
@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_class_weights_leave_the_mean_prediction_at_the_event_rate(name, method):
    later = made_up(20_000, level=-4.7, seed=1)
    trained = select(made_up(12_000, level=-4.7), short_list(name), 0, calibration=method)
    assert (trained.card["candidate"], trained.card["calibration_method"]) == (name, method)
    assert later.outcome.mean() == pytest.approx(0.02, abs=0.003)
    assert trained.fitted.predict(later.features).mean() == pytest.approx(0.02, abs=0.005)


def test_probabilities_follow_the_latest_period_when_the_rate_falls():
    examples = dated(made_up(12_000, level=-1.5))
    late = (examples.predicted_on > "2021-03-01").to_numpy()
    examples = replace(examples, outcome=np.where(late & (np.arange(12_000) % 2 == 0), 0, examples.outcome))
    trained = select(examples, short_list("logistic"), 0)
    assert "from 2021" in trained.card["why"]
    predicted = trained.fitted.predict(examples.features)
    assert predicted.mean() == pytest.approx(examples.outcome[late].mean(), rel=0.1)


@pytest.mark.parametrize(("aim", "share_of", "wanted"), [(Aim(0.1), slice(None), 0.1), (Aim(recall=0.8), 1, 0.8)])
def test_the_threshold_meets_its_aim_on_new_rows(aim, share_of, wanted):
    fitted, later = select(made_up(5000), short_list("logistic"), 0, aim=aim).fitted, made_up(5000, seed=1)
    flagged = pd.Series(fitted.predict(later.features) >= fitted.thresholds(later.member), later.outcome)
    assert flagged.loc[share_of].mean() == pytest.approx(wanted, abs=0.05)


def test_the_test_rows_sway_neither_the_choice_nor_the_calibration():
    examples = made_up(3000)
    flipped = replace(examples, outcome=np.where(split(examples, 0).test, 1 - examples.outcome, examples.outcome))
    usual, other = (select(each, short_list("logistic", "xgboost"), 0) for each in (examples, flipped))
    assert (usual.fitted.calibration, usual.fitted.threshold) == (other.fitted.calibration, other.fitted.threshold)
    assert usual.held_out["score"].equals(other.held_out["score"])
    assert other.card["metrics"]["logistic"]["auroc"] < 0.4


def test_a_candidate_that_does_not_beat_the_baseline_is_not_used():
    candidates = {"baseline": simple_classifier("earlier stays"), "other": simple_classifier("sex")}
    card = select(made_up(2000), candidates, 0).card
    assert (card["candidate"], card["why"]) == ("baseline", "the baseline, as no candidate beat it on held-out members")


def test_few_events_get_the_baseline_and_fewer_get_nothing():
    card = select(made_up(300), short_list("xgboost"), 0).card
    assert card["why"] == f"the baseline, as {card['events']} training events are fewer than 100"
    with pytest.raises(TooLittleData, match="too few for a baseline"):
        select(made_up(8), short_list(), 0)


def test_events_of_one_member_cannot_be_validated():
    examples = made_up(1500)
    examples = replace(examples, member=examples.member.mask(examples.outcome == 1, "the one"))
    assert "too few members" in select(examples, short_list("xgboost"), 0).card["why"]
    with pytest.raises(TooLittleData, match="too few members"):
        select(examples, short_list(), 0, cross_fit=True)


def test_training_again_gives_the_same_scores_and_a_regressor_beats_its_constant():
    examples, candidates = made_up(1500), {"constant": constant("age"), **REGRESSORS}
    first, second = (select(examples, candidates, 0) for _ in range(2))
    assert first.card == second.card
    assert first.card["candidate"] != "constant"
    assert np.array_equal(first.fitted.predict(examples.features), second.fitted.predict(examples.features))


@given(st.integers(0, 1000), st.integers(1, 40))
def test_no_member_and_no_open_outcome_crosses_a_split(seed, rows_a_member):
    examples = dated(made_up(3000, seed=seed, rows_a_member=rows_a_member))
    parts = split(examples, seed)
    for fold in parts.folds:
        sides = [set(examples.member[rows]) for rows in (fold.fit, fold.tune, parts.test)]
        assert sum(map(len, sides)) == len(set.union(*sides))
        assert examples.closes_on[fold.fit].max() <= examples.predicted_on[fold.tune | parts.test].min()


def test_rows_are_named_by_their_content_and_not_by_what_was_left_out():
    examples = made_up(50)
    assert replace(examples, attrition={"stays": 60}).digest() == examples.digest()
    assert replace(examples, outcome=1 - examples.outcome).digest() != examples.digest()


def test_settings_name_every_classifier():
    assert set(Classifier.__args__) == set(CLASSIFIERS)


def test_the_number_of_threads_does_not_change_the_model():
    examples, stored = made_up(60_000), set()
    for threads in (1, 2):
        with threadpool_limits(threads):
            stored.add(archive.dumps(select(examples, {"only": simple_classifier("age")}, 0).fitted))
    assert len(stored) == 1
