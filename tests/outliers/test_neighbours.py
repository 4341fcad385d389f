import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import neighbors

from claimwatch.outliers import KNNDensity, KNNDistance, LocalOutlierFactor, NeighbourSearch

DETECTORS = [KNNDistance, KNNDensity, LocalOutlierFactor]
small_grids = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=40).map(np.array)


def row_numbers(chosen):
    return (np.flatnonzero(chosen) + 1).tolist()


def test_iris_has_the_outliers_that_r_finds(data):
    iris = pd.read_csv(data / "outlier_examples/iris.csv").drop(columns="Species")
    scores = LocalOutlierFactor(n_neighbors=5).fit(iris).scores_
    assert row_numbers(scores >= 1.7) == [23, 42, 107]
    # R takes in every row that ties with the fifth neighbour.
    assert scores == pytest.approx(pd.read_csv(data / "outlier_examples/iris_lof.csv")["lof"], abs=0.125)


@pytest.mark.parametrize(
    ("file", "k", "limit", "rows"),
    [("mydata1", 5, 6, [51]), ("mydata2", 5, 8, [51, 52, 53, 54, 55]), ("mydata2", 4, 8, [])],
)
def test_distances_match_r(data, file, k, limit, rows):
    points = pd.read_csv(data / f"outlier_examples/{file}.csv")
    scores = KNNDistance(n_neighbors=k).fit(points[["x", "y"]]).scores_
    assert scores == pytest.approx(points[f"kdist{k}"])
    assert row_numbers(scores >= limit) == rows


def test_lof_matches_r(data):
    points = pd.read_csv(data / "outlier_examples/mydata3.csv")
    scores = LocalOutlierFactor(n_neighbors=5).fit(points[["x", "y"]]).scores_
    assert scores == pytest.approx(points["lof5"])
    assert scores[20] == pytest.approx(33.85, abs=0.005)


def test_a_fitted_row_is_not_its_own_neighbour():
    scores = LocalOutlierFactor(n_neighbors=2, metric="manhattan").fit([(0, 0), (0, 1), (1, 1), (3, 0)]).scores_
    assert scores == pytest.approx([0.875, 4 / 3, 0.875, 2.0])


def test_a_pile_of_equal_claims_makes_no_score_huge():
    paid = np.r_[[100] * 30, 101:141, 5000]
    scores = LocalOutlierFactor(n_neighbors=20).fit(paid[:, None]).scores_
    assert paid[scores.argmax()] == 5000
    assert scores[-1] < 1000
    assert scores[:-1].max() < 10


@pytest.mark.parametrize(("columns", "uses_tree"), [(2, True), (30, False)])
def test_lof_matches_scikit_learn_on_fitted_and_new_rows(columns, uses_tree):
    random = np.random.default_rng(0)
    rows, new = 1e6 + random.normal(size=(400, columns)), 1e6 + random.normal(size=(30, columns))
    rows = np.r_[rows, rows[:100], rows[:20]]
    ours = LocalOutlierFactor(n_neighbors=10).fit(rows)
    theirs = neighbors.LocalOutlierFactor(n_neighbors=10, novelty=True, algorithm="ball_tree").fit(rows)
    assert ours.search_.uses_tree_ == uses_tree
    assert ours.scores_ == pytest.approx(-theirs.negative_outlier_factor_)
    assert ours.anomaly_score(new) == pytest.approx(-theirs.score_samples(new))


@given(small_grids, st.integers(1, 8))
def test_repeated_rows_count_as_often_as_they_occur(rows, k):
    nearest = np.sort(cdist(rows, rows), axis=1)[:, 1 : k + 1]
    assert KNNDistance(k).fit(rows).scores_ == pytest.approx(nearest[:, -1])
    assert KNNDensity(k).fit(rows).scores_ == pytest.approx(nearest.mean(axis=1))


@given(small_grids, st.integers(1, 8))
def test_lof_is_finite_and_ignores_the_order_of_rows(rows, k):
    scores = LocalOutlierFactor(k).fit(rows).scores_
    assert np.isfinite(scores).all()
    assert LocalOutlierFactor(k).fit(rows[::-1]).scores_[::-1].tolist() == scores.tolist()


def test_density_is_the_inverse_of_the_mean_distance_and_finite_on_a_pile():
    assert KNNDensity(2).fit([[0], [1], [3]]).density_ == pytest.approx([1 / 2, 1 / 1.5, 1 / 2.5])
    assert KNNDensity(2).fit([[0], [0], [0], [4]]).density_ == pytest.approx([1 / 2, 1 / 2, 1 / 2, 1 / 4])


@pytest.mark.parametrize("detector", DETECTORS)
def test_one_search_serves_every_detector(detector):
    rows = np.random.default_rng(0).integers(0, 9, (200, 2))
    search = NeighbourSearch(5).fit(rows)
    assert detector(5).fit_search(search).scores_.tolist() == detector(5).fit(rows).scores_.tolist()
    with pytest.raises(ValueError, match="The search has"):
        detector(6).fit_search(search)


@pytest.mark.parametrize("setting", [{"n_neighbors": 0}, {"n_neighbors": 2.5}, {"metric": "cosine"}])
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        KNNDistance(**setting).fit([[0], [1]])
