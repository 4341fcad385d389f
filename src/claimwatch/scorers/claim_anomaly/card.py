"""What a reviewer should know about a fitted claim model."""

from typing import Any

import pandas as pd

from claimwatch.scorers.claim_anomaly.model import BASELINE, FEWEST_CLAIMS, AnomalyModel
from claimwatch.settings.claim_anomaly import ClaimAnomaly

BASELINE_NAME = "payment against the median"
LIMITS = [
    "A flag is a lead for an analyst. It does not show that a claim is wrong, still less why.",
    "No labels are used, so the model cannot say what share of its flags will hold up.",
    "What most claims have in common is taken for normal, even if it is wrong.",
    "Too low a payment, too short a stay and too few units are not looked for.",
]


def card(model: AnomalyModel, features: pd.DataFrame, assessed: pd.DataFrame, settings: ClaimAnomaly) -> dict[str, Any]:
    """`assessed` is some of the training claims, with the model's findings."""
    simple = [setting for setting, own in model.by_setting.items() if own.detector == BASELINE]
    too_few = f"too few claims or members for a model, which needs {FEWEST_CLAIMS} claims of a care setting"
    if len(simple) == len(model.by_setting):
        candidate, why = BASELINE_NAME, f"the baseline, as there are {too_few}"
    else:
        candidate, why = settings.detector, "named by the setting claim_anomaly.detector"
        if simple:
            why += f"; {' and '.join(simple)} claims get the baseline, {BASELINE_NAME}, as there are {too_few}"
    metrics = {}
    for setting, rows in assessed.groupby("care_setting"):
        metrics[f"share flagged, {setting}"] = float(rows["is_outlier"].mean())
        if "expected_paid_amount" in rows:
            paid = rows[rows["paid_amount"] > 0]
            error = (paid["paid_amount"] - paid["expected_paid_amount"]).abs().median()
            metrics[f"median payment error, {setting}"] = float(error)
    return {
        "candidate": candidate,
        "why": why,
        "rows": len(features),
        "events": None,
        "features": list(features),
        "attrition": {"claims chosen to train on": len(features)},
        "metrics": {candidate: metrics},
        "limits": LIMITS,
    }
