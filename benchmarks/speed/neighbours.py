"""Exact kNN and LOF on the principal components of BSA-layout claims, beside scikit-learn and PyOD."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.peers import pyod
from benchmarks.speed.harness import Bench, Line, Timing
from benchmarks.warehoused import all_claims
from claimwatch.outliers import KNNDensity, KNNDistance, LocalOutlierFactor, NeighbourSearch
from claimwatch.outliers.search import distinct
from claimwatch.scorers.claim_anomaly.reference import References, training_part
from claimwatch.settings.claim_anomaly import ClaimAnomaly

K = 20
# The peers would take many minutes on everything.
QUERIES, PYOD_ROWS, PYOD_PATIENCE = 20_000, 60_000, 25


def lines(bench: Bench) -> Iterator[Line]:
    found = all_claims(bench.inbox("cms_bsa"), "cms_bsa")
    fitted = References.fit(training_part(found.claims, 0), {"pca_mahalanobis"}, found.dictionary, ClaimAnomaly(), 0)
    rows = fitted.components(found.claims)
    different = distinct(rows)[0]
    work = f"kNN and LOF, {len(rows):,} claims ({len(different):,} distinct, {rows.shape[1]} dimensions)"
    ours, theirs = _ours(rows), _scikit_learn(rows)
    assert np.allclose(theirs.result, ours.result[:QUERIES], atol=1e-4), "the peer found other distances"
    yield Line(work, ours, f"scikit-learn, same rows, extrapolated from {QUERIES:,} queries", theirs)
    yield Line(work, ours, "scikit-learn, distinct rows, extrapolated likewise", _scikit_learn(different))
    yield Line(work, ours, *_pyod(rows, int(PYOD_PATIENCE * ours.seconds) + 1))
    some = rows[:PYOD_ROWS]
    yield Line(f"kNN and LOF, {len(some):,} of those claims", _ours(some), *_pyod(some))


def _pyod(rows: np.ndarray, most_seconds: int = 0) -> tuple[str, Timing]:
    if found := pyod(rows, "KNN", "LOF", most_seconds=most_seconds):
        return "PyOD, same rows", Timing(float(found["KNN seconds"] + found["LOF seconds"]))
    return "PyOD, same rows, stopped unfinished", Timing(most_seconds)


def _ours(rows: np.ndarray) -> Timing:
    start = time.perf_counter()
    search = NeighbourSearch(K).fit(rows)
    distance, *_ = (
        detector(K).fit_search(search).scores_ for detector in (KNNDistance, KNNDensity, LocalOutlierFactor)
    )
    return Timing(time.perf_counter() - start, result=distance)


def _scikit_learn(rows: np.ndarray) -> Timing:
    """The one search that its LOF makes. The rows are in no order, so the first are a fair sample."""
    start = time.perf_counter()
    search = NearestNeighbors(n_neighbors=K + 1, n_jobs=-1).fit(rows)
    fitted = time.perf_counter()
    distances, _ = search.kneighbors(rows[:QUERIES])
    return Timing(fitted - start + (time.perf_counter() - fitted) * len(rows) / len(distances), result=distances[:, K])
