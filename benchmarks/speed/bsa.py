"""BSA, from the file to published PCA and Mahalanobis scores."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed.bare_copy import copy_frame
from benchmarks.speed.harness import AS_OF, Bench, Line, timed

DETECTOR = {"CLAIMWATCH_CLAIM_ANOMALY__DETECTOR": "pca_mahalanobis"}
NUMBERS = ["BENE_SEX_IDENT_CD", "BENE_AGE_CAT_CD", "IP_CLM_DAYS_CD", "IP_DRG_QUINT_PMT_AVG", "IP_DRG_QUINT_PMT_CD"]
DICTIONARIES = {
    "diagnosis": ("IP_CLM_BASE_DRG_CD", "DiagnosisRelatedGroupNames.csv"),
    "procedure": ("IP_CLM_ICD9_PRCDR_CD", "InternationalClassificationOfDiseasesNames.csv"),
}


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.inbox("cms_bsa")
    ours = bench.claimwatch("run", "--as-of", AS_OF, url=bench.warehouse(), inbox=inbox, **DETECTOR)
    peer = timed(with_pandas, bench.empty_database("peer"), inbox / "cms_bsa", with_imports=True)
    yield Line("BSA, file to published PCA scores", ours, "pandas, scikit-learn, COPY", peer)
    yield Line("BSA, file to published default scores", bench.claimwatch("run", url=bench.warehouse(), inbox=inbox))


def with_pandas(url: str, folder: str) -> int:
    from sklearn.decomposition import PCA
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from claimwatch.scorers.claim_anomaly.word_vectors import description_vectors

    as_text = {"dtype": str, "keep_default_na": False, "skipinitialspace": True}
    claims = pd.read_csv(next(Path(folder).rglob("*Inpatient_Claims*")), **as_text)
    parts = [claims[NUMBERS].to_numpy(float)]
    for kind, (column, file) in DICTIONARIES.items():
        names = pd.read_csv(next(Path(folder).rglob(file)), **as_text).set_index(column).squeeze()
        parts.append(description_vectors(names.tolist(), kind, 0)[names.index.get_indexer(claims[column])])
    points = np.hstack(parts)
    training, _ = train_test_split(claims.index, train_size=0.7, stratify=claims[NUMBERS[-1]], random_state=0)
    components = make_pipeline(StandardScaler(), PCA(0.95, whiten=True)).fit(points[training]).transform(points)
    claims["score"] = np.linalg.norm(components, axis=1)
    claims["rank"] = claims["score"].rank(method="first", ascending=False)
    claims["is_flagged"] = claims["score"] > claims["score"][training].quantile(0.99)
    copy_frame(url, "claim_anomaly", claims)
    return len(claims)
