import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from claimwatch.learning import metrics

ROWS = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 5))).map(lambda rows: np.array([(0, 1), (1, 1), *rows]).T)


@given(ROWS)
def test_auroc_is_that_of_scikit_learn_with_ties(rows):
    assert metrics.auroc(*rows) == pytest.approx(roc_auc_score(*rows))


def test_the_interval_is_as_wide_as_a_bootstrap_and_repeats_of_a_member_do_not_narrow_it():
    random = np.random.default_rng(0)
    outcome = random.random(500) < 0.2
    score = random.normal(outcome, 1)
    found = metrics.auroc_interval(outcome, score)
    drawn = [metrics.auroc(outcome[rows], score[rows]) for rows in random.integers(0, 500, (500, 500))]
    assert [found["auroc_low"], found["auroc_high"]] == pytest.approx(np.quantile(drawn, [0.025, 0.975]), abs=0.01)
    repeated = metrics.auroc_interval(outcome.repeat(10), score.repeat(10), pd.Series(np.arange(500).repeat(10)))
    assert repeated == pytest.approx(found)


def test_figures_of_ten_rows():
    outcome, predicted = np.array([1, 0, 1, 0, 0, 0, 0, 1, 0, 0]), np.arange(9.5, 0, -1) / 10
    expected = {
        "true_positives": 2,
        "false_positives": 2,
        "false_negatives": 1,
        "true_negatives": 5,
        "recall": 2 / 3,
        "specificity": 5 / 7,
        "auroc": 15 / 21,
        "top_decile_lift": 10 / 3,
        "average_precision": (1 + 2 / 3 + 3 / 8) / 3,
    }
    figures = metrics.classification(outcome, predicted, 0.6)
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_one_score_for_all_has_no_lift_in_any_order():
    assert metrics.top_decile_lift(np.arange(100) < 10, np.full(100, 0.1)) == pytest.approx(1)


@pytest.mark.parametrize(("stretch", "shift", "figure", "wanted"), [(2, 0, "slope", 0.5), (1, 1, "intercept", -1)])
def test_slope_and_intercept_measure_a_known_error(stretch, shift, figure, wanted):
    random = np.random.default_rng(0)
    log_odds = random.normal(-1, 1, 20_000)
    figures = metrics.classification(random.random(20_000) < expit(log_odds), expit(stretch * log_odds + shift), 0.5)
    assert figures[f"calibration_{figure}"] == pytest.approx(wanted, abs=0.05)
