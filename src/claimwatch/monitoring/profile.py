"""What monitoring adds to a model's card when it is trained."""

import json
from typing import Any

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.predictor import DECIMALS
from claimwatch.monitoring.drift import training_bins
from claimwatch.monitoring.subgroups import by_subgroup

ROWS_TO_SCORE = 10_000
ROWS_TO_BIN = 150_000


def profile(snapshot: Snapshot, examples: Examples, trained: Trained) -> dict[str, Any]:
    """The bins that later rows are compared on, and the held-out results by subgroup."""
    held_out = trained.held_out
    card: dict[str, Any] = {"attrition_order": list(trained.card.get("attrition", {}))}  # jsonb sorts keys
    if snapshot.source.has_calendar:
        whole = examples.take(examples.is_whole & _spread(len(examples.features)))
        card["drift_bins"] = training_bins(whole.features, _training_scores(whole, trained))
    if held_out is not None and examples.outcome is not None:
        rows = held_out.assign(probability=held_out.get("probability", held_out["score"]))
        card["subgroups"] = json.loads(by_subgroup(snapshot, rows).to_json(orient="records"))
    return card


def _spread(rows: int) -> np.ndarray:
    """Enough of them to bin. A copy of all would double the memory that training needs."""
    return np.random.default_rng(0).random(rows) * rows < ROWS_TO_BIN


def _training_scores(examples: Examples, trained: Trained) -> pd.DataFrame:
    if examples.outcome is None:
        return pd.DataFrame(trained.held_out).filter(["score"])
    # Held-out scores came from a model fitted on fewer rows, and would differ from the published ones for that alone.
    sample = examples.features.sample(min(len(examples.features), ROWS_TO_SCORE), random_state=0)
    return pd.DataFrame({"score": trained.fitted.predict(sample).round(DECIMALS)})
