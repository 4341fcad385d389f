"""How many planted errors reach the top 1%, on DE-SynPUF inpatient claims, beside the reference detectors and PyOD.

The detector was tuned on samples 1 to 5; this reports on samples 6 to 10. It is fitted on the altered claims,
and never sees which they are.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.claim_anomaly [--seeds N] [--first-sample N] [--no-peers]
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from benchmarks.peers import pyod
from benchmarks.planting import SUITES, plant
from benchmarks.warehoused import all_claims
from claimwatch.scorers.claim_anomaly.judge import REFERENCES, Panel, evidence_in
from claimwatch.scorers.claim_anomaly.reference import NUMBERS, References, training_part
from claimwatch.settings.claim_anomaly import ClaimAnomaly

PYOD = ("IForest", "KNN", "LOF", "PCA", "COPOD", "ECOD", "HBOS", "CBLOF", "LODA")


def report_claims(data: Path, first_sample: int) -> pd.DataFrame:
    with TemporaryDirectory() as inbox:
        (folder := Path(inbox, "cms_synpuf")).mkdir()
        for sample in range(first_sample, 11):
            (folder / str(sample)).symlink_to(data.absolute() / f"cms_synpuf/sample_{sample}")
        return all_claims(Path(inbox), "cms_synpuf").claims


def caught(scores: np.ndarray, planted: pd.Series) -> pd.Series:
    """The percentage of each scheme's claims, and of all the planted ones, in the top 1%."""
    on_top = pd.Series(scores).rank(ascending=False, method="first") <= len(scores) / 100
    found = 100 * on_top[planted != ""]
    return pd.concat([found.groupby(planted).mean(), pd.Series({"all": found.mean()})])


def default_scores(claims: pd.DataFrame) -> np.ndarray:
    return Panel.fit(claims, {}, ClaimAnomaly(), 0).assess(claims)["score"].to_numpy()


def peer_scores(claims: pd.DataFrame) -> dict[str, np.ndarray]:
    """PyOD gets the reference features, and also a table made to suit it: numbers, and what each code tends to cost."""
    references = References.fit(training_part(claims, 0), set(REFERENCES), {}, ClaimAnomaly(), 0)
    compact = references.points.compact(claims)
    logs = np.log1p(claims[["paid_amount", "days"]].clip(lower=0).fillna(0))
    by_code = [logs.groupby(claims[field].fillna("")) for field in ("drg", "principal_diagnosis", "procedures")]
    encoded = [*(codes.transform("mean") for codes in by_code), *(np.log(codes.transform("size")) for codes in by_code)]
    tables = {
        "word vectors": references.points.expand(compact),
        "encoded codes": np.column_stack([compact[NUMBERS], *encoded]),
    }
    scores = evidence_in(references.assess(claims))
    for features, rows in tables.items():
        found = pyod(StandardScaler().fit_transform(rows), *PYOD)
        scores |= {f"PyOD {name}, {features}": found[name] for name in PYOD}
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-sample", type=int, default=6)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    claims = report_claims(Path(os.environ["CLAIMWATCH_TEST_DATA"]), options.first_sample)
    print(f"{len(claims):,} claims; % of planted claims in the top 1%, over {options.seeds} plantings")
    everything = SUITES["tuned on"] | SUITES["left out"]
    for name, schemes in ({"tuned on and left out": everything} | SUITES).items():
        plantings = [plant(claims, schemes, seed) for seed in range(100, 100 + options.seeds)]
        shares = pd.DataFrame([caught(default_scores(altered), planted) for altered, planted in plantings])
        print(f"\n{name}\n{shares.agg(['mean', 'min', 'max']).T.round(1).to_string()}", flush=True)
    if not options.no_peers:
        altered, planted = plant(claims, everything, 100)
        scores = {"expectation": default_scores(altered)} | peer_scores(altered)
        shares = pd.Series({name: caught(each, planted)["all"] for name, each in scores.items()})
        print(f"\nEvery detector on the first planting\n{shares.sort_values(ascending=False).round(1).to_string()}")
        print(f"Times the best of PyOD: {shares['expectation'] / shares.filter(like='PyOD').max():.1f}")


if __name__ == "__main__":
    main()
