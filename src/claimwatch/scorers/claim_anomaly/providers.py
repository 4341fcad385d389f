"""Ranks providers against their peers, so that neither size nor a lucky handful of claims puts one on top."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.versions import ScoreVersion, ScoreWriter
from claimwatch.scorers.claim_anomaly import comparisons
from claimwatch.warehouse.statements import execute

# The prior counts for between this many flags and that many. The upper bound keeps some order among providers
# when they all look alike.
PRIOR_FLAGS = (1.0, 50.0)


def providers(snapshot: Snapshot, writer: ScoreWriter, scored: ScoreVersion) -> pd.DataFrame:
    """One row for each provider: its flags against its peers', its specialty, and why it stands out from that."""
    if scored.changes:
        execute(snapshot.db, "claim_anomaly/add_to_totals.sql", **vars(scored))
    ranked = against_peers(snapshot.read("claim_anomaly/provider_totals.sql", **vars(scored)))
    if ranked.empty:
        return ranked
    found = snapshot.read("claim_anomaly/provider_comparisons.sql", series_id=writer.series_id(comparisons.TABLE, None))
    return ranked.merge(found, how="left", on="provider_id")


def against_peers(totals: pd.DataFrame) -> pd.DataFrame:
    """From one row for each provider and claim type, one for each provider.

    The score is flags over the flags that peers draw on the same mix of claim types, shrunk towards 1 by a
    gamma prior whose strength is fitted to all providers (empirical Bayes).
    """
    peers = totals.groupby("claim_type")[["flagged", "claims"]].transform("sum")
    totals = totals.assign(expected_flagged=totals["claims"] * peers["flagged"] / peers["claims"])
    providers = totals.drop(columns="claim_type").groupby("provider_id", as_index=False).sum()
    prior = _prior_flags(providers["flagged"].to_numpy(), providers["expected_flagged"].to_numpy())
    score = (providers["flagged"] + prior) / (providers["expected_flagged"] + prior)
    return providers.assign(score=score).round(
        {"score": 3, "expected_flagged": 2, "paid_amount": 2, "excess_amount": 2}
    )


def _prior_flags(flagged: np.ndarray, expected: np.ndarray) -> float:
    from scipy.optimize import minimize_scalar
    from scipy.stats import nbinom

    def misfit(prior: float) -> float:
        return -nbinom.logpmf(flagged, prior, prior / (prior + expected)).sum()

    return float(minimize_scalar(misfit, bounds=PRIOR_FLAGS, method="bounded", options={"xatol": 0.01}).x)
