"""Compares each provider's billing with its specialty's. That changes slowly, so it is done with each model."""

from datetime import date, timedelta

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.learning.registry import Model

COMPARED_DAYS = 730
TABLE = ScoreTable("provider_comparison", "scores.provider_comparison", ("provider_id",))


def score(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    writer.put_rows(TABLE, None, _comparisons(snapshot.at(model.dated_on)))


def close(snapshot: Snapshot, model: Model, writer: ScoreWriter) -> None:
    writer.close(TABLE, None)


def _comparisons(snapshot: Snapshot) -> pd.DataFrame:
    from claimwatch.scorers.claim_anomaly.peers import LONGEST_DAY_HOURS, findings
    from claimwatch.scorers.claim_anomaly.specialties import specialties

    params = {"since": (snapshot.data_date or date.max) - timedelta(COMPARED_DAYS), "hours": LONGEST_DAY_HOURS}
    lines = snapshot.read("claim_anomaly/provider_lines.sql", **params)
    claims = snapshot.read("claim_anomaly/provider_claims.sql", **params)
    days = snapshot.read("claim_anomaly/provider_days.sql", **params)
    given = snapshot.read("claim_anomaly/provider_specialties.sql").set_index("provider_id")["specialty"]
    specialty = specialties(lines, claims, given, snapshot.settings.seed).rename("specialty")
    compared = specialty.to_frame().join(findings(lines, claims, days, specialty), how="outer")
    return compared.rename_axis("provider_id").reset_index()
