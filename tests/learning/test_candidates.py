"""What every candidate must do."""

from dataclasses import replace

import numpy as np
import pytest

from claimwatch.learning import archive
from claimwatch.learning.candidates import CLASSIFIERS, REGRESSORS, simple_classifier, simple_regressor
from claimwatch.learning.metrics import auroc
from claimwatch.learning.selection import select
from tests.learning.made_up import made_up

TRAINING, LATER = made_up(1500, level=-1), made_up(1000, level=-1, seed=1)
EVERY = [*(("classifier", name) for name in CLASSIFIERS), *(("regressor", name) for name in REGRESSORS)]


def train(kind, name, **options):
    if kind == "classifier":
        return select(TRAINING, {"baseline": simple_classifier("age"), name: CLASSIFIERS[name]}, 0, **options)
    examples = replace(TRAINING, outcome=TRAINING.outcome * np.log(3))
    return select(examples, {"baseline": simple_regressor("age"), name: REGRESSORS[name]}, 0, **options)


@pytest.fixture(scope="module", params=EVERY, ids="-".join)
def trained(request):
    trained = train(*request.param)
    assert trained.card["candidate"] == request.param[1]
    return trained


def test_it_finds_the_signal_and_names_it(trained):
    scores = trained.fitted.explained(LATER.features, LATER.member)
    assert auroc(LATER.outcome, scores["score"]) > 0.7
    assert {name for name, _ in trained.card["top_features"][:2]} == {"earlier stays", "diagnosis: sepsis"}
    top = scores.nlargest(10, "score")["reasons"]
    assert top.str.contains(r"earlier stays: \d").all()
    assert top.str.contains("diagnosis: sepsis", regex=False).any()
    assert scores["reasons"].str.count("; ").max() <= 2


def test_a_row_with_a_category_never_seen_scores_the_same_alone_and_in_a_batch(trained):
    batch = LATER.features.head(50).astype({"sex": "str"})
    batch.loc[7, ["sex", "diagnosis"]] = "unheard of", "sepsis|new"
    alone = trained.fitted.explained(batch.loc[[7]].astype({"sex": "category"}), LATER.member.loc[[7]])
    assert alone.equals(trained.fitted.explained(batch, LATER.member.head(50)).loc[[7]])


def test_it_scores_and_explains_alike_once_stored(trained):
    loaded, rows = archive.loads(archive.dumps(trained.fitted)), (LATER.features, LATER.member)
    assert loaded.explained(*rows).equals(trained.fitted.explained(*rows))


def test_no_rows_get_no_scores(trained):
    assert trained.fitted.explained(LATER.features.head(0), LATER.member.head(0)).shape == (0, 2)
