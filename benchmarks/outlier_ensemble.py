"""OutlierEnsemble's AUROC on 14 ADBench sets, by ADBench's protocol, and on three small medical sets.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.outlier_ensemble
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

from claimwatch.outliers import OutlierEnsemble

SEEDS = (1, 2, 3)
SMALLEST, LARGEST = 1000, 10_000


def aurocs(rows: np.ndarray, labels: np.ndarray, seed: int) -> dict[str, float]:
    size = int(np.clip(len(rows), SMALLEST, LARGEST))
    drawn = np.random.default_rng(seed).choice(len(rows), size, replace=len(rows) < SMALLEST)
    parts = train_test_split(rows[drawn], labels[drawn], test_size=0.3, stratify=labels[drawn], random_state=seed)
    scaler = MinMaxScaler().fit(parts[0])
    training, test = scaler.transform(parts[0]), scaler.transform(parts[1])
    scores = {
        "OutlierEnsemble": OutlierEnsemble().fit(training).anomaly_score(test),
        "IsolationForest": -IsolationForest(random_state=seed).fit(training).score_samples(test),
    }
    return {name: 100 * roc_auc_score(parts[3], each) for name, each in scores.items()}


def medical_sets(data: Path) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    rows, benign = datasets.load_breast_cancer(return_X_y=True)
    kept = np.r_[np.flatnonzero(benign), np.flatnonzero(benign == 0)[:20]]
    yield "breast cancer: 20 malignant", rows[kept], 1 - benign[kept]
    rows, progression = datasets.load_diabetes(return_X_y=True)
    yield "diabetes: the worst tenth", rows, progression > np.quantile(progression, 0.9)
    stays = pd.read_csv(next(data.glob("diabetes130/diabetic_data*")), nrows=3000)
    yield (
        "Diabetes-130: readmitted",
        stays.filter(regex="^num|^time_in").to_numpy(),
        (stays["readmitted"] == "<30").to_numpy(),
    )


def table(sets: Iterator[tuple[str, np.ndarray, np.ndarray]]) -> pd.DataFrame:
    means = {name: pd.DataFrame(aurocs(rows, labels, seed) for seed in SEEDS).mean() for name, rows, labels in sets}
    return pd.DataFrame(means).T


def main() -> None:
    data = Path(os.environ["CLAIMWATCH_TEST_DATA"])
    files = ((path.name, np.load(path)) for path in sorted(data.glob("adbench/*.npz")))
    published = pd.read_csv(data / "adbench/published_auroc.csv", index_col="file").add_prefix("published ")
    for found in (
        table((name, file["X"], file["y"]) for name, file in files).join(published),
        table(medical_sets(data)),
    ):
        print(pd.concat([found, found.mean().to_frame("mean").T]).round(1).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
