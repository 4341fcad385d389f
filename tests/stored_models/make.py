"""Small models of every kind, on made-up rows. `python -m tests.stored_models.make` stores those that are missing.

A stored one stands for the models in users' warehouses. Delete it only when its scorer's feature version is raised.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from claimwatch.learning import archive
from claimwatch.learning.candidates import CLASSIFIERS, LOG_MEANS, REGRESSORS, constant
from claimwatch.learning.examples import Examples
from claimwatch.learning.selection import select
from claimwatch.learning.totals import select_amount, select_count
from claimwatch.learning.word_counts import count_words
from claimwatch.outliers import ensemble
from claimwatch.scorers.claim_anomaly.model import REFERENCES, AnomalyModel
from claimwatch.scorers.heart_attack.candidates import CANDIDATES
from claimwatch.scorers.hospital_days.hhp.candidates import for_hhp
from claimwatch.scorers.hospital_days.hhp.features import CARER_IDS
from claimwatch.scorers.hospital_days.hhp.model import DaysModel, admission_curve
from claimwatch.scorers.readmission.lace import POINTS, lace
from tests.learning.made_up import made_up
from tests.scorers.claim_anomaly.test_detection import NURSING, admissions, fitted
from tests.scorers.claim_anomaly.test_lines import office_claims
from tests.scorers.heart_attack.test_candidates import members

FOLDER = Path(__file__).parent
ROWS = 30


def scores(model, rows):
    if isinstance(model, AnomalyModel):
        return model.assess(rows)
    return model.explained(rows, rows.index.to_series().astype("str"))


def stays(count):
    """With a column of every kind, and those that LACE and HHP's encoder read."""
    examples, draw = made_up(count, level=0), np.random.default_rng(0)
    features = examples.features.assign(
        notes=count_words(pd.Series(draw.choice(["fever and cough", "sepsis, sepsis", ""], count))),
        **dict.fromkeys(POINTS, examples.features["earlier stays"]),
        **{name: pd.Series(draw.integers(9, size=count)).astype("str") for name in CARER_IDS},
    )
    return replace(examples, features=features)


def classifier(candidate, **options):
    examples = stays(400)
    return select(examples, {"only": candidate}, 0, **options).fitted, examples.features


def days(candidate):
    examples = stays(400)
    predictor = select(replace(examples, outcome=examples.outcome * np.log(3)), {"only": candidate}, 0).fitted
    curve = admission_curve(predictor.predict(examples.features), examples.outcome)
    return DaysModel(predictor, curve), examples.features


def total(choose, candidate):
    examples = stays(2400)
    sizes = np.random.default_rng(0).gamma(2, 3, len(examples.outcome))
    return choose(replace(examples, outcome=examples.outcome * sizes), {"only": candidate}, 0).fitted, examples.features


def clustered():
    rows, outcome = members(300, 0)
    examples = Examples(rows, outcome, rows.index.to_series().astype("str"))
    return select(examples, {"only": CANDIDATES["kmeans_forests"]}, 0).fitted, rows


def claims():
    training = pd.concat([admissions(9).assign(**NURSING), admissions(300)], ignore_index=True)
    with patch.object(ensemble, "TREES", 5):
        model = fitted(training, also_run=REFERENCES)
    return model, pd.concat([training.head(20), admissions(ROWS, seed=1)], ignore_index=True)


def itemised():
    training = office_claims(400)
    return fitted(training), office_claims(ROWS, seed=1)


MODELS = {
    "lace": partial(classifier, lace, cross_fit=True),
    "blend": partial(classifier, CLASSIFIERS["blend"], calibration="isotonic"),
    "clustered_forests": clustered,
    "days_constant": partial(days, constant("sex")),
    "days_network": partial(days, REGRESSORS["network"]),
    "days_hhp_blend": partial(days, for_hhp(REGRESSORS["blend"])),
    "count": partial(total, select_count, CLASSIFIERS["logistic"]),
    "amount": partial(total, select_amount, LOG_MEANS["blend"]),
    "claims": claims,
    "itemised_claims": itemised,
}

if __name__ == "__main__":
    for name, make in MODELS.items():
        if not (FOLDER / f"{name}.zip").exists():
            model, rows = make()
            (FOLDER / f"{name}.zip").write_bytes(archive.dumps(model))
            rows.head(ROWS).to_parquet(FOLDER / f"{name}.parquet")
            scores(model, rows.head(ROWS)).to_csv(FOLDER / f"{name}.csv", index=False)
