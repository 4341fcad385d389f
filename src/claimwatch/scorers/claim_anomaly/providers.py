"""Ranks providers against their peers, so that neither size nor a lucky handful of claims puts one on top."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreVersion, ScoreWriter
from claimwatch.learning.registry import Model
from claimwatch.scorers.claim_anomaly.peers import LONGEST_DAY_HOURS, findings

# The prior counts for between this many flags and that many. The upper bound keeps some order among providers
# when they all look alike.
PRIOR_FLAGS = (1.0, 50.0)
COMPARED_DAYS = 730
COMPARISONS = ScoreTable("provider_comparison", "scores.provider_comparison", ("provider_id",))


def providers(snapshot: Snapshot, model: Model, writer: ScoreWriter, scored: ScoreVersion) -> pd.DataFrame:
    """One row for each provider: its flags against its peers', its specialty, and why it stands out from that."""
    ranked = against_peers(snapshot.read("claim_anomaly/provider_totals.sql", **vars(scored)))
    if ranked.empty:
        return ranked
    # Two years of billing change little in a night, so they are compared as of the model's date.
    then = snapshot.at(model.dated_on)
    compared = writer.put_once(COMPARISONS, then.inputs, lambda: _comparisons(then))
    found = snapshot.read("claim_anomaly/provider_comparisons.sql", **vars(compared))
    return ranked.merge(found, how="left", on="provider_id")


def _comparisons(snapshot: Snapshot) -> pd.DataFrame:
    from claimwatch.scorers.claim_anomaly.specialties import specialties

    params = {"since": (snapshot.data_date or date.max) - timedelta(COMPARED_DAYS), "hours": LONGEST_DAY_HOURS}
    lines = snapshot.read("claim_anomaly/provider_lines.sql", **params)
    claims = snapshot.read("claim_anomaly/provider_claims.sql", **params)
    days = snapshot.read("claim_anomaly/provider_days.sql", **params)
    given = snapshot.read("claim_anomaly/provider_specialties.sql").set_index("provider_id")["specialty"]
    specialty = specialties(lines, claims, given, snapshot.settings.seed).rename("specialty")
    compared = specialty.to_frame().join(findings(lines, claims, days, specialty), how="outer")
    return compared.rename_axis("provider_id").reset_index()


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
