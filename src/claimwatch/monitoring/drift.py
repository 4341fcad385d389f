"""Compares a published date's features and scores with those that its model was trained on."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
from sqlalchemy import Row

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.drift import Bins, compare, reference_bins
from claimwatch.learning.registry import Model
from claimwatch.learning.words import WORDS
from claimwatch.scorers import RECENT_DAYS, scorer
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute


def training_bins(*frames: pd.DataFrame) -> dict[str, Bins]:
    """For a model's card."""
    return {name: bins for part in _comparable(frames) for name, bins in reference_bins(part).items()}


def update(snapshot: Snapshot, editions: list[Row[Any]]) -> None:
    [edition] = editions
    key = {"source": snapshot.source.name, "scorer": edition.scorer, "month": edition.as_of.replace(day=1)}
    found = snapshot.read("monitoring/same_drift.sql", scorer=edition.scorer, draft_id=edition.draft_id)
    if found.empty:
        found = _measured(snapshot, edition)
    execute(snapshot.db, "delete from scores.drift where (source, scorer, month) = (:source, :scorer, :month)", **key)
    origin = {"as_of": edition.as_of, "draft_id": edition.draft_id, "model_id": edition.model_id}
    copy.write(snapshot.db, "scores.drift", found.assign(**key, **origin))


def _measured(snapshot: Snapshot, edition: Row[Any]) -> pd.DataFrame:
    reference = Model(snapshot.db, edition.model_id, edition.as_of).card.get("drift_bins", {})
    features = scorer(edition.scorer).recent_features(snapshot)
    since = edition.data_date - timedelta(days=RECENT_DAYS)
    scores = snapshot.read(
        "monitoring/recent_scores.sql", series_id=edition.series_id, edition_id=edition.edition_id, since=since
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
