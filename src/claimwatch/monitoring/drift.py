"""Compares a published date's features and scores with those that its model was trained on."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
from sqlalchemy import Row

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.drift import Bins, compare, reference_bins
from claimwatch.learning.registry import Model
from claimwatch.learning.word_counts import WORDS
from claimwatch.scorers import RECENT_DAYS, scorer
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute


def training_bins(*frames: pd.DataFrame) -> dict[str, Bins]:
    """For a model's card."""
    return {name: bins for part in _comparable(frames) for name, bins in reference_bins(part).items()}


def update(snapshot: Snapshot, versions: list[Row[Any]]) -> None:
    [version] = versions
    key = {"source": snapshot.source.name, "scorer": version.scorer, "month": version.as_of.replace(day=1)}
    found = snapshot.read("monitoring/same_drift.sql", scorer=version.scorer, draft_id=version.draft_id)
    if found.empty:
        found = _measured(snapshot, version)
    execute(snapshot.db, "delete from scores.drift where (source, scorer, month) = (:source, :scorer, :month)", **key)
    origin = {"as_of": version.as_of, "draft_id": version.draft_id, "model_id": version.model_id}
    copy.write(snapshot.db, "scores.drift", found.assign(**key, **origin))


def _measured(snapshot: Snapshot, version: Row[Any]) -> pd.DataFrame:
    reference = Model(snapshot.db, version.model_id, version.as_of).card.get("drift_bins", {})
    features = scorer(version.scorer).steps.recent_features(snapshot)
    since = version.data_date - timedelta(days=RECENT_DAYS)
    scores = snapshot.read(
        "monitoring/recent_scores.sql", series_id=version.series_id, edition_id=version.edition_id, since=since
    )
    return pd.concat([compare(reference, part) for part in _comparable([features, scores])], ignore_index=True)


def _comparable(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Claims are sampled type by type, so only those of one type can be compared. Notes are not compared at all."""
    for frame in frames:
        frame = frame.loc[:, [dtype != WORDS for dtype in frame.dtypes]]
        if "claim type" in frame:
            for kind, claims in frame.groupby("claim type", observed=True):
                yield claims.drop(columns="claim type").add_suffix(f" ({kind})")
        else:
            yield frame
