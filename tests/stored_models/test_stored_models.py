"""Models that earlier code stored must score alike, and today's must come back from storage unchanged."""

import re
from io import StringIO
from zipfile import ZipFile

import pandas as pd
import pytest

from claimwatch.learning import archive
from claimwatch.learning.word_counts import WORDS
from claimwatch.scorers import every_scorer
from tests.stored_models.make import FOLDER, MODELS, scores


@pytest.mark.parametrize("name", MODELS)
def test_a_model_that_earlier_code_stored_gives_the_same_scores_and_reasons(name):
    model, rows = archive.loads((FOLDER / f"{name}.zip").read_bytes()), pd.read_parquet(FOLDER / f"{name}.parquet")
    rows = rows.astype({"notes": WORDS}) if "notes" in rows else rows
    found, expected = pd.read_csv(StringIO(scores(model, rows).to_csv())), pd.read_csv(FOLDER / f"{name}.csv")
    pd.testing.assert_frame_equal(found[list(expected)], expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_a_new_model_comes_back_from_storage_unchanged(name):
    model, rows = MODELS[name]()
    stored = archive.dumps(model)
    pd.testing.assert_frame_equal(scores(archive.loads(stored), rows), scores(model, rows), check_exact=True)
    assert archive.dumps(archive.loads(stored)) == stored


def test_every_kind_is_in_a_stored_model_and_none_names_our_code():
    assert all(scorer.steps for scorer in every_scorer())
    text = "".join(ZipFile(FOLDER / f"{name}.zip").read("model.json").decode() for name in MODELS)
    ours = {kind for kind, cls in archive.KINDS.items() if cls.__module__.startswith("claimwatch")}
    assert set(re.findall('"kind": "(.*?)"', text)) == ours
    assert not re.search("claimwatch|sklearn", text)
