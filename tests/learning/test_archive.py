"""The storage format, and the forms that scikit-learn's estimators take in it."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

from claimwatch.learning import archive
from claimwatch.learning.forms import SURE, form_of

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda values: st.lists(values) | st.dictionaries(st.sampled_from(["kind", "fields", "file", ""]), values),
    max_leaves=10,
)


@dataclass(frozen=True)
class Box(archive.Stored, kind="box"):
    value: object


@given(VALUES)
def test_any_plain_value_comes_back(value):
    assert archive.loads(archive.dumps(Box(value))) == Box(value)


def test_arrays_keep_their_type_and_a_blank_stays_blank():
    half, words, blank = archive.loads(archive.dumps(Box([np.ones(2, "f2"), np.array(["é"]), math.nan]))).value
    assert (half.dtype, words.tolist(), math.isnan(blank)) == (np.float16, ["é"], True)


@pytest.mark.parametrize("value", [np.array([print]), print, {1: 2}, RandomForestClassifier()])
def test_what_would_need_pickle_is_refused(value):
    with pytest.raises((TypeError, ValueError), match=r"cannot hold|Object arrays"):
        archive.dumps(Box(value))


def test_a_class_can_be_renamed_and_gain_an_attribute(monkeypatch):
    stored = archive.dumps(Box(3))
    monkeypatch.delitem(archive.KINDS, "box")

    @dataclass(frozen=True)
    class Crate(archive.Stored, kind="box"):
        value: object
        label: str = "none"

    assert archive.loads(stored) == Crate(3, "none")


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([None, "balanced"]))
def test_a_forest_predicts_as_scikit_learn_does_and_its_effects_add_up(seed, class_weight):
    draw = np.random.default_rng(seed)
    # Few values, so that rows fall on zero, on either side of it, and on the thresholds themselves.
    rows = draw.choice(np.float32([-2, -0.3, 0, 0, 0.1, 0.3, 1]), (300, 5))
    outcome = rows[:, 0] + draw.normal(size=300) > 0
    forest = RandomForestClassifier(5, min_samples_leaf=4, class_weight=class_weight, random_state=0)
    form = form_of(forest.fit(sparse.csr_matrix(rows), outcome))
    matrix = sparse.csr_matrix((rows + rows[::-1]) / 2)
    expected = forest.predict_proba(matrix)[:, 1]
    assert expit(form.raw(matrix)) == pytest.approx(expected.clip(SURE, 1 - SURE), abs=1e-6)
    assert np.ptp(expected - form.effects(matrix).sum(axis=1)) < 1e-5


def test_an_estimator_with_no_form_says_what_it_needs():
    with pytest.raises(TypeError, match="KNeighborsClassifier needs a `form_`"):
        form_of(KNeighborsClassifier(1).fit([[0], [1]], [0, 1]))
