"""What monitoring adds to a model's card when it is trained."""

import json
from typing import Any

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.monitoring.drift import training_bins
from claimwatch.monitoring.subgroups import by_subgroup


def profile(snapshot: Snapshot, examples: Examples, trained: Trained) -> dict[str, Any]:
    """The bins that later rows are compared on, and the held-out results by subgroup."""
    held_out, card = trained.held_out, {}
    if snapshot.source.has_calendar:
        scores = [] if held_out is None else [held_out.filter(["score", "claim_type"])]
        card["drift_bins"] = training_bins(examples.features, *scores)
    if held_out is not None and "outcome" in held_out:
        rows = held_out.assign(probability=held_out.get("probability", held_out["score"]))
        card["subgroups"] = json.loads(by_subgroup(snapshot, rows).to_json(orient="records"))
    return card
