import numpy as np
import pytest
from scipy.spatial.distance import cdist

from claimwatch.outliers import KNNDistance, cells

random = np.random.default_rng(0)
NOISE = random.normal(size=(700, 12))
CENTRES = random.choice(random.normal(size=(9, 12)), 700)
SHAPES = {
    "one cloud": NOISE,
    "clusters": 3 * CENTRES + NOISE,
    "clusters too tight for single precision": 1e9 * CENTRES + NOISE,
    "heavy tails": random.standard_cauchy(size=(700, 12)) ** 3,
    "squares that underflow single precision": 1e-22 * NOISE,
    "one line": np.outer(np.arange(700.0), np.ones(12)),
    "ties": (NOISE > 0).astype(float),
    "nothing but ties": np.eye(120),
}


@pytest.mark.parametrize("count", [1, 6, 100])
@pytest.mark.parametrize("shape", SHAPES)
def test_neighbours_are_those_of_brute_force_and_ties_go_to_the_lower_index(shape, count):
    rows, new = SHAPES[shape][:-20], SHAPES[shape][-20:]
    for queries in rows, new, new[:1]:
        expected = cdist(queries, rows)
        distance, index = cells.nearest(rows, queries, count)
        assert np.array_equal(index, expected.argsort(axis=1, kind="stable")[:, :count])
        np.testing.assert_allclose(distance, np.take_along_axis(expected, index, axis=1), rtol=1e-14)


def test_values_beyond_single_precision_get_their_distances():
    detector = KNNDistance(3).fit(NOISE)
    assert not detector.search_.uses_tree_
    assert KNNDistance(3).fit(1e30 * NOISE).scores_ == pytest.approx(1e30 * detector.scores_)
    assert detector.anomaly_score(1e30 * np.eye(12)) == pytest.approx(1e30)
