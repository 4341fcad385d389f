"""Exact kNN and LOF on synthetic BSA-layout claims, beside scikit-learn and PyOD on the same rows.

The rows are the principal components that the reference detectors use. Scale 1 is 588,415 claims. A peer that
would take long on all rows is timed on a sample of the queries, and its line says so.

python -m benchmarks.neighbours [--scale X] [--queries N] [--pyod]
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.peers import pyod
from benchmarks.warehoused import all_claims
from claimwatch import synthetic
from claimwatch.outliers import KNNDensity, KNNDistance, LocalOutlierFactor, NeighbourSearch
from claimwatch.outliers.search import distinct
from claimwatch.scorers.claim_anomaly.reference import References, training_part
from claimwatch.settings.claim_anomaly import ClaimAnomaly

K = 20


def bsa_rows(scale: float) -> np.ndarray:
    with TemporaryDirectory() as inbox:
        synthetic.generate(Path(inbox), "cms_bsa", scale, seed=1)
        found = all_claims(Path(inbox), "cms_bsa")
    references = References.fit(
        training_part(found.claims, 0), {"pca_mahalanobis"}, found.dictionary, ClaimAnomaly(), 0
    )
    return references.components(found.claims)


def scikit_learn(rows: np.ndarray, queries: int) -> tuple[float, np.ndarray, np.ndarray]:
    """Seconds for the one search that its LOF makes; and the rows that were searched, with their k-th distances."""
    asked = np.random.default_rng(0).permutation(len(rows))[:queries]
    start = time.perf_counter()
    search = NearestNeighbors(n_neighbors=K + 1, n_jobs=-1).fit(rows)
    fitted = time.perf_counter()
    distances, _ = search.kneighbors(rows[asked])
    return fitted - start + (time.perf_counter() - fitted) * len(rows) / len(asked), asked, distances[:, K]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--queries", type=int, default=20_000)
    parser.add_argument("--pyod", action="store_true", help="also run PyOD, on all rows, which is slow at scale 1")
    options = parser.parse_args()
    rows = bsa_rows(options.scale)
    different = distinct(rows)[0]
    print(f"{len(rows):,} claims, {len(different):,} distinct, {rows.shape[1]} dimensions, {K} neighbours")

    start = time.perf_counter()
    search = NeighbourSearch(K).fit(rows)
    distance, *_ = (
        detector(K).fit_search(search).scores_ for detector in (KNNDistance, KNNDensity, LocalOutlierFactor)
    )
    ours = time.perf_counter() - start
    print(f"claimwatch, all three detectors: {ours:.1f} s")

    for name, table in (("the same rows", rows), ("distinct rows", different)):
        seconds, asked, theirs = scikit_learn(table, options.queries)
        how = f", extrapolated from {len(asked):,} queries" if len(asked) < len(table) else ""
        print(f"scikit-learn's search on {name}: {seconds:.1f} s{how}; {seconds / ours:.1f} times as long")
        if table is rows:
            print(f"  largest difference in the k-th distance: {np.abs(theirs - distance[asked]).max():.1e}")
    for name in ("KNN", "LOF") if options.pyod else ():
        seconds = pyod(rows, name)[f"{name} seconds"]
        print(f"PyOD's {name} on the same rows: {seconds:.1f} s; {seconds / ours:.1f} times as long")


if __name__ == "__main__":
    main()
