"""Exact kNN and LOF on the principal components of BSA-layout claims and on Gaussian clusters, beside scikit-learn."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.speed.harness import Bench, Line, Timing
from benchmarks.warehoused import all_claims
from claimwatch.outliers import KNNDensity, KNNDistance, LocalOutlierFactor, NeighbourSearch
from claimwatch.outliers.search import distinct
from claimwatch.scorers.claim_anomaly.reference import References, training_part
from claimwatch.settings.claim_anomaly import ClaimAnomaly

K = 20
# The number of clusters, and the spread of their centres in units of their own.
CLUSTERS = {"10 clusters": (10, 2.0), "3 overlapping clusters": (3, 1.0)}


def lines(bench: Bench) -> Iterator[Line]:
    found = all_claims(bench.inbox("cms_bsa"), "cms_bsa")
    fitted = References.fit(training_part(found.claims, 0), {"pca_mahalanobis"}, found.dictionary, ClaimAnomaly(), 0)
    yield _line("claims", fitted.components(found.claims))
    random, count = np.random.default_rng(bench.seed), round(100_000 * bench.scale)
    for name, (clusters, spread) in CLUSTERS.items():
        centres = random.normal(scale=spread, size=(clusters, 26))
        rows = random.normal(random.choice(centres, count))
        yield _line(f"rows in {name}", np.r_[rows, random.choice(rows, count)])


def _line(name: str, rows: np.ndarray) -> Line:
    different = distinct(rows)[0]
    work = f"kNN and LOF, {len(rows):,} {name} ({len(different):,} distinct, {rows.shape[1]} dimensions)"
    theirs = _scikit_learn(different)
    assert np.allclose(theirs.result, _ours(different).result, atol=1e-4), "the peer found other distances"
    return Line(work, _ours(rows), "scikit-learn on all cores, given only the distinct rows", theirs)


def _ours(rows: np.ndarray) -> Timing:
    start = time.perf_counter()
    search = NeighbourSearch(K).fit(rows)
    distance, *_ = (
        detector(K).fit_search(search).scores_ for detector in (KNNDistance, KNNDensity, LocalOutlierFactor)
    )
    return Timing(time.perf_counter() - start, result=distance)


def _scikit_learn(rows: np.ndarray) -> Timing:
    """The one search that its LOF makes."""
    start = time.perf_counter()
    distances, _ = NearestNeighbors(n_neighbors=K + 1, n_jobs=-1).fit(rows).kneighbors(rows)
    return Timing(time.perf_counter() - start, result=distances[:, K])
