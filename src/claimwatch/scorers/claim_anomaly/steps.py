"""Trains the detectors, and scores claims, rule hits and providers."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.outcomes import TooLittleData, Trained
from claimwatch.learning.registry import Model
from claimwatch.scorers import RECENT_DAYS
from claimwatch.scorers.claim_anomaly.card import card
from claimwatch.scorers.claim_anomaly.claims import ClaimExamples, LiveClaims, features
from claimwatch.scorers.claim_anomaly.hits import hit_series, put_plan_hits
from claimwatch.scorers.claim_anomaly.model import AnomalyModel
from claimwatch.scorers.claim_anomaly.providers import providers
from claimwatch.scorers.claim_anomaly.worklist import worklist
from claimwatch.settings import Settings
from claimwatch.warehouse.overlap import one_ahead

CLAIMS = ScoreTable(
    "claim_anomaly",
    "scores.claim",
    ("claim_id", "claim_key"),
    is_ranked=True,
    is_long=True,
    faults={"has a score below zero or without end": "not (score >= 0 and score < 'infinity')"},
)
QUEUE = ScoreTable("claim_queue", "scores.claim_queue", ("claim_key",))
PROVIDERS = ScoreTable(
    "provider_anomaly",
    "scores.provider",
    ("provider_id",),
    is_ranked=True,
    faults={"has more flags than claims": "flagged > claims"},
)
RECENT_CLAIMS = 10_000


def examples(snapshot: Snapshot) -> ClaimExamples:
    live = LiveClaims(snapshot)
    claims = live.sample(snapshot.settings.claim_anomaly.training_claims, with_lines=True)
    if claims.empty:
        raise TooLittleData("there is no claim to learn from")
    return ClaimExamples(features(claims).dropna(axis=1, how="all"), claims=claims, dictionary=live.dictionary())


def recent_features(snapshot: Snapshot) -> pd.DataFrame:
    since = snapshot.data_date and snapshot.data_date - timedelta(days=RECENT_DAYS)
    return features(LiveClaims(snapshot).sample(RECENT_CLAIMS, since))


def fit(examples: ClaimExamples, settings: Settings) -> Trained:
    model = AnomalyModel.fit(examples.claims, examples.dictionary, settings.claim_anomaly, settings.seed)
    sample = examples.claims.iloc[:: len(examples.claims) // RECENT_CLAIMS + 1]
    assessed = pd.concat([sample, model.assess(sample)], axis=1)
    return Trained(model, card(model, examples.features, assessed, settings.claim_anomaly), assessed[["score"]])


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    live = LiveClaims(snapshot, hit_series(writer))
    wanted = live.fingerprints()

    def scored(new: np.ndarray) -> Iterator[pd.DataFrame]:
        dictionary = live.dictionary()
        for claims in live.batches(new if len(new) < len(wanted) else None):
            yield worklist(model.fitted, claims, dictionary).join(claims[["fingerprint", "claim_version", "claim_key"]])

    # All reading is done by the first batch, so the next can be scored while Postgres takes this one.
    writer.put(CLAIMS, model.model_id, wanted, lambda new: one_ahead(scored(new)))
    limits = snapshot.settings.claim_anomaly.model_dump(include={"minimum_amount", "look_back_days"})
    flags = snapshot.read("claim_anomaly/queue.sql", series_id=writer.series_id(CLAIMS, model.model_id), **limits)
    writer.put_rows(QUEUE, model.model_id, flags)


def close(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    # Only now can the rules weigh the whole plan. Where that changes a hit, its claim is scored once more.
    if snapshot.source.has_calendar and (members := put_plan_hits(snapshot, writer)):
        score(snapshot.of(members), model, writer.of(snapshot.of(members)))
    writer.close(QUEUE, model.model_id)
    writer.put_rows(PROVIDERS, model.model_id, providers(snapshot, writer, writer.close(CLAIMS, model.model_id)))
    writer.close(PROVIDERS, model.model_id)
