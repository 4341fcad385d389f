"""The reference method and the thinning of rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.learning import archive
from claimwatch.learning.examples import Examples
from claimwatch.learning.metrics import auroc
from claimwatch.learning.reasons import explained
from claimwatch.scorers.heart_attack import steps as heart_attack
from claimwatch.scorers.heart_attack.candidates import CANDIDATES, REFERENCE_FEATURES
from claimwatch.scorers.heart_attack.clusters import bucket_of
from claimwatch.scorers.members.features import QUARTERLY_COST, QUARTERLY_DIAGNOSES
from claimwatch.settings import Settings

SIGN = QUARTERLY_DIAGNOSES[0]


def members(count, seed, rates=(0.02, 0.4)):
    """Few are in the dearest bucket, and one diagnosis raises the risk."""
    draw = np.random.default_rng(seed)
    rows = pd.DataFrame(0.0, range(count), REFERENCE_FEATURES)
    rows["age"], rows[SIGN] = draw.integers(40, 90, count), (draw.random(count) < 0.2).astype(float)
    rows[QUARTERLY_COST[0]] = draw.choice([100.0, 5_000.0, 50_000.0], count, p=[0.7, 0.29, 0.01])
    rows = rows.assign(**{"sex": "female", "chronic condition": ""})
    return rows, (draw.random(count) < np.where(rows[SIGN], rates[1], rates[0])).astype(int)


@given(st.sampled_from([(-5, 0), (1999.99, 0), (2000, 1), (10_000, 1), (10_000.01, 2)]), st.integers(0, 1999))
def test_buckets_go_by_the_cost_of_nine_months(case, earlier):
    total, bucket = case
    assert bucket_of(pd.DataFrame([[total - earlier, 0, earlier]], columns=QUARTERLY_COST)).tolist() == [bucket]


@pytest.mark.parametrize("name", ["bucket_forests", "kmeans_forests", "spectral_forests"])
def test_the_reference_method_learns_explains_and_is_stored(name):
    pipeline, (rows, outcome) = CANDIDATES[name](0).fit(*members(1200, 0)), members(600, 1)
    scores, forests = pipeline.decision_function(rows), pipeline[-1].form_
    assert auroc(outcome, scores) > 0.75
    assert pipeline.decision_function(rows.iloc[[7]]) == pytest.approx(scores[7])
    assert explained(pipeline[0], forests, rows.iloc[[scores.argmax()]])[1][0].startswith((SIGN, "group: "))
    assert [len(each) for each in forests.centroids] == ([0, 0, 0] if name == "bucket_forests" else [10, 10, 0])
    # Thick clusters have forests of their own, thin ones share their bucket's, and a thin bucket has just one.
    own = [len(set(routes)) for routes in forests.routes]
    assert own[2] == 1 and (own[0] == 1 if name == "bucket_forests" else 1 < own[0] < 10)
    encoder, stored = archive.loads(archive.dumps([pipeline[0], forests]))
    assert stored.raw(encoder.transform(rows)).tolist() == scores.tolist()


def test_thinning_leaves_probabilities_true():
    rows, outcome = members(40_000, 0, rates=(0.002, 0.02))
    rows = rows[["age", "sex", SIGN]]
    examples = Examples(rows, outcome, rows.index.to_series().astype("str"))
    trained = heart_attack.fit(examples, Settings(heart_attack={"candidates": ["logistic"]}))
    assert trained.card["candidate"] == "logistic"
    assert trained.fitted.predict(rows).mean() == pytest.approx(outcome.mean(), rel=0.15)
