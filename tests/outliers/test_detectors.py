import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import minmax_scale, scale

from claimwatch.outliers import KNNDensity, KNNDistance, LocalOutlierFactor, OutlierEnsemble, PCAMahalanobis

every_detector = pytest.mark.parametrize(
    "detector", [PCAMahalanobis, KNNDistance, KNNDensity, LocalOutlierFactor, OutlierEnsemble]
)


@pytest.fixture
def cloud():
    random = np.random.default_rng(0)
    return random.normal(size=(300, 6)) @ random.normal(size=(6, 6))


@every_detector
def test_a_far_row_is_strangest_beside_a_constant_column(detector, cloud):
    rows = np.c_[np.r_[cloud, [cloud[0] * 30]], np.ones(301)]
    scores = clone(detector()).fit(rows).scores_
    assert np.isfinite(scores).all()
    assert scores.argmax() == 300


@every_detector
def test_a_new_row_scores_the_same_alone_and_in_a_batch(detector, cloud):
    fitted = detector().fit(cloud[:250])
    assert fitted.anomaly_score(cloud[250:251]) == pytest.approx(fitted.anomaly_score(cloud[250:])[:1])


@every_detector
@pytest.mark.parametrize("rows", [[[1, 1]] * 30, [[0], [1]]], ids=["all alike", "two rows"])
def test_degenerate_tables_get_finite_scores(detector, rows):
    fitted = detector().fit(rows)
    assert np.isfinite([*fitted.scores_, *fitted.anomaly_score(np.add(rows, 5))]).all()


@every_detector
def test_misuse_is_refused(detector, cloud):
    with pytest.raises(NotFittedError):
        detector().anomaly_score(cloud)
    with pytest.raises(ValueError, match="NaN"):
        detector().fit([[0.0], [np.nan]])
    with pytest.raises(ValueError, match="features"):
        detector().fit(cloud).anomaly_score(cloud[:, :2])


def test_with_every_component_pca_gives_the_mahalanobis_distance(cloud):
    expected = cdist(cloud, [cloud.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(cloud.T)))
    assert PCAMahalanobis(variance=1).fit(cloud).scores_ == pytest.approx(expected.ravel())


def test_pca_keeps_the_components_that_explain_95_percent_and_flags_one_percent(cloud):
    ours, theirs = PCAMahalanobis().fit(cloud), PCA(n_components=0.95).fit(scale(cloud))
    assert ours.n_components_ == theirs.n_components_ < 6
    assert ours.transform(cloud) == pytest.approx(theirs.transform(scale(cloud)))
    assert (ours.scores_ > ours.threshold_).sum() == 3


@pytest.mark.parametrize("off", [0.03, 0.1, 1.0])
def test_the_ensemble_finds_the_point_off_a_line(off):
    along = np.linspace(0, 1, 200)
    rows = np.c_[np.r_[along, 0.5], np.r_[along, 0.5 + off], np.full(201, 7)]
    assert OutlierEnsemble().fit(rows).scores_.argmax() == 200


def test_the_ensemble_s_stored_trees_score_as_scikit_learn_s_isolation_forest(cloud):
    rows = minmax_scale(cloud)
    theirs = IsolationForest(n_estimators=200, random_state=0).fit(rows).score_samples(rows)
    assert 2 ** -OutlierEnsemble().fit(cloud).depths_.raw(rows) == pytest.approx(-theirs, abs=1e-5)


def test_the_ensemble_ignores_units_and_takes_a_large_pile_for_normal(cloud):
    scores = OutlierEnsemble().fit(cloud).scores_
    assert OutlierEnsemble().fit(cloud * [1e6, 1, 1, 1, 1, 1e-6]).scores_ == pytest.approx(scores, abs=0.02)
    piled = OutlierEnsemble().fit(np.r_[cloud, np.full((700, 6), 20.0)]).scores_
    assert piled[-1] == piled.min()
