import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from claimwatch.learning.calibration import calibrate, line

ROWS = st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 1))).map(lambda rows: np.array([(3, 0), (-3, 1), *rows]).T)


@given(ROWS, st.sampled_from(["sigmoid", "isotonic"]))
def test_order_is_kept_even_when_the_outcomes_say_otherwise(rows, method):
    raw, grid = rows[0].astype(float), np.linspace(-6, 6, 25)
    probabilities = calibrate(raw, rows[1], method)(grid)
    assert (np.diff(probabilities) > 0).all()
    assert 0 < probabilities[0] < probabilities[-1] < 1
    assert line(raw, rows[1]).slope > 0


@pytest.mark.parametrize(
    ("truth", "method"),
    [(lambda raw: expit(raw / 2 - 2), "sigmoid"), (lambda raw: np.where(raw > 0, 0.3, 0.05), "isotonic")],
)
def test_the_method_that_suits_the_rows_is_chosen(truth, method):
    random = np.random.default_rng(0)
    raw = random.normal(0, 2, 8000)
    curve = calibrate(raw, (random.random(8000) < truth(raw)).astype(int))
    assert curve.method == method
    assert np.abs(curve(raw) - truth(raw)).mean() < 0.02
