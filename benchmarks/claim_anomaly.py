"""How many planted errors reach the top 1%, on DE-SynPUF inpatient claims, beside the reference detectors and PyOD.

The detector was tuned on samples 1 to 5; this reports on samples 6 to 10, first among about 45,000 claims, with
samples 3 to 5 making up the number, and then by themselves. It is fitted on the altered claims, and never sees
which they are.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.claim_anomaly [--seeds N] [--no-peers]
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
from claimwatch.scorers.claim_anomaly.model import REFERENCES, AnomalyModel, evidence_in
from claimwatch.scorers.claim_anomaly.reference import NUMBERS, References, training_part
from claimwatch.settings.claim_anomaly import ClaimAnomaly

PYOD = ("IForest", "KNN", "LOF", "PCA", "COPOD", "ECOD", "HBOS", "CBLOF", "LODA")
HELD_OUT, MAKEWEIGHT = range(6, 11), range(3, 6)


def claims_of(data: Path, samples: range) -> pd.DataFrame:
    with TemporaryDirectory() as inbox:
        (folder := Path(inbox, "cms_synpuf")).mkdir()
        for sample in samples:
            (folder / str(sample)).symlink_to(data.absolute() / f"cms_synpuf/sample_{sample}")
        return all_claims(Path(inbox), "cms_synpuf").claims


def caught(scores: np.ndarray, planted: pd.Series) -> pd.Series:
    """The percentage of each scheme's claims, and of all the planted ones, in the top 1%."""
    on_top = pd.Series(scores).rank(ascending=False, method="first") <= len(scores) / 100
    found = 100 * on_top[planted != ""]
    return pd.concat([found.groupby(planted).mean(), pd.Series({"all": found.mean()})])


def default_scores(claims: pd.DataFrame) -> np.ndarray:
    return AnomalyModel.fit(claims, {}, ClaimAnomaly(), 0).assess(claims)["score"].to_numpy()


def peer_scores(claims: pd.DataFrame) -> dict[str, np.ndarray]:
    """PyOD gets the reference features, and also a table made to suit it: numbers, and what each code tends to cost."""
    references = References.fit(training_part(claims, 0), set(REFERENCES), {}, ClaimAnomaly(), 0)
    compact = references.points.compact(claims)
    logs = np.log1p(claims[["paid_amount", "days"]].clip(lower=0).fillna(0))
    by_code = [logs.groupby(claims[field].fillna("")) for field in ("drg", "principal_diagnosis", "procedures")]
    encoded = [*(codes.transform("mean") for codes in by_code), *(np.log(codes.transform("size")) for codes in by_code)]
    tables = {
        "word vectors": references.points.expand(compact),
        "encoded codes": np.column_stack([compact[:, : len(NUMBERS)], *encoded]),
    }
    scores = evidence_in(references.assess(claims))
    for features, rows in tables.items():
        found = pyod(StandardScaler().fit_transform(rows), *PYOD)
        scores |= {f"PyOD {name}, {features}": found[name] for name in PYOD}
    return scores


def report(title: str, plantings: list[pd.Series]) -> None:
    shares = pd.DataFrame(plantings)
    print(f"\n{title}\n{shares.agg(['mean', 'min', 'max']).T.round(1).to_string()}")
    print("each planting:", *shares["all"].round(1), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    data, seeds = Path(os.environ["CLAIMWATCH_TEST_DATA"]), range(100, 100 + options.seeds)
    claims, everything = claims_of(data, HELD_OUT), SUITES["tuned on"] | SUITES["left out"]
    print(f"% of planted claims in the top 1%, over {options.seeds} plantings")

    pooled = pd.concat([claims, claims_of(data, MAKEWEIGHT)], ignore_index=True)
    plantings = (plant(pooled, everything, seed) for seed in seeds)
    scored = [(default_scores(altered), planted) for altered, planted in plantings]
    held_out = [caught(scores, planted.where(pooled.index < len(claims), "")) for scores, planted in scored]
    report(f"{len(pooled):,} claims, counting those planted in held-out samples", held_out)
    report(f"{len(pooled):,} claims, counting those planted in any sample", [caught(*each) for each in scored])

    for name, schemes in ({"tuned on and left out": everything} | SUITES).items():
        plantings = (plant(claims, schemes, seed) for seed in seeds)
        shares = [caught(default_scores(altered), planted) for altered, planted in plantings]
        report(f"{len(claims):,} held-out claims, schemes {name}", shares)
    if not options.no_peers:
        altered, planted = plant(claims, everything, 100)
        scores = {"expectation": default_scores(altered)} | peer_scores(altered)
        found = pd.Series({name: caught(each, planted)["all"] for name, each in scores.items()})
        print(f"\nEvery detector on the first planting\n{found.sort_values(ascending=False).round(1).to_string()}")
        print(f"Times the best of PyOD: {found['expectation'] / found.filter(like='PyOD').max():.1f}")


if __name__ == "__main__":
    main()
