import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.learning.drift import compare, reference_bins


def compared(training, later, dtype=None):
    stored = json.loads(json.dumps(reference_bins(pd.DataFrame({"x": pd.Series(training, dtype=dtype)}))))
    return compare(stored, pd.DataFrame({"x": pd.Series(later, dtype=dtype)})).iloc[0]


def costs(rows, seed):
    return np.random.default_rng(seed).lognormal(5, 1, rows)


def test_doubled_costs_drift_despite_one_huge_claim():
    assert compared(costs(5000, 0), [*costs(5000, 1) * 2, 1e6]).verdict == "drifted"
    assert compared([*costs(5000, 0), 1e6], costs(5000, 1) * 2).verdict == "drifted"


@pytest.mark.parametrize(("factor", "verdict"), [(1.02, "stable"), (1.5, "shifted"), (2, "drifted")])
@pytest.mark.parametrize("rows", [1000, 1_000_000])
def test_the_verdict_goes_by_the_shift_and_not_the_rows(rows, factor, verdict):
    assert compared(costs(rows, 0), costs(rows, 1) * factor).verdict == verdict


def test_a_small_sample_of_the_same_population_seldom_drifts():
    verdicts = [compared(costs(5000, 0), costs(80, seed)).verdict for seed in range(1, 41)]
    assert verdicts.count("stable") >= 39


def test_values_going_missing_are_drift():
    found = compared(costs(1000, 0), [*costs(700, 1), *[np.nan] * 300])
    assert (found.missing_in_training, found.missing, found.verdict) == (0, 0.3, "drifted")


@pytest.mark.parametrize(
    ("training", "later", "dtype", "verdict"),
    [
        ([12] * 100, [6] * 100, None, "drifted"),
        ([0] * 95 + [1] * 5, [0] * 50 + [1] * 50, None, "drifted"),
        ([1] * 100, [np.nan] * 100, None, "drifted"),
        (["a", "b"] * 50, ["b", "a"] * 50, "category", "stable"),
        (["a", "b"] * 50, ["a", "new"] * 50, "category", "drifted"),
        (["a|b", "c"] * 50, ["", "c"] * 50, "str", "drifted"),
        ([1, 2] * 50, [9] * 10, None, "too few rows"),
    ],
)
def test_kinds_of_column(training, later, dtype, verdict):
    assert compared(training, later, dtype).verdict == verdict


def test_bins_keep_no_token_and_no_rare_category():
    frame = pd.DataFrame({"note": ["smith|fell"] * 30, "place": pd.Categorical(["home"] * 29 + ["rare"])})
    stored = json.dumps(reference_bins(frame))
    assert "smith" not in stored and "rare" not in stored


@given(st.lists(st.floats(-1e9, 1e9) | st.just(np.nan), min_size=1))
def test_rows_do_not_drift_from_themselves(values):
    assert compared([*values, 1], [1, *values[::-1]]).psi == 0
