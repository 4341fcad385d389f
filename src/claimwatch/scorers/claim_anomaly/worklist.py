"""A batch of claims as the rows that an analyst reads."""

import pandas as pd

from claimwatch.scorers.claim_anomaly.expectation import CHECKS
from claimwatch.scorers.claim_anomaly.model import REFERENCES, AnomalyModel
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.scorers.claim_anomaly.reasons import reasons
from claimwatch.scorers.claim_anomaly.rules import nothing_is_due

COLUMNS = [
    "claim_id",
    "member_id",
    "provider_id",
    "claim_type",
    "service_date",
    "score",
    "is_flagged",
    "reasons",
    "paid_amount",
    "expected_amount",
    "excess_amount",
    "care_setting",
]
PERCENTILES = [f"{name}_percentile" for name in (*CHECKS, "expectation", *REFERENCES)]
LARGEST_AMOUNT = 1e11


def worklist(model: AnomalyModel, claims: pd.DataFrame, dictionary: Dictionary) -> pd.DataFrame:
    rows = pd.concat([claims, model.assess(claims)], axis=1)
    is_undue = nothing_is_due(rows["rules"])
    expected = (
        rows.get("expected_paid_amount", pd.Series(index=rows.index, dtype=float)).clip(upper=LARGEST_AMOUNT).round(2)
    )
    rows = rows.assign(
        is_flagged=rows["is_outlier"] | is_undue,
        reasons=reasons(rows, dictionary),
        expected_amount=expected,
        excess_amount=(rows["paid_amount"] - _due(rows, expected).mask(is_undue, 0)).clip(lower=0).round(2),
    )
    return rows[[*COLUMNS, *(name for name in PERCENTILES if name in rows)]]


def _due(rows: pd.DataFrame, expected: pd.Series) -> pd.Series:
    """The payment is expected for the units billed. Where the units are the finding, fewer are due.

    An admission is paid as a whole, so its payment does not fall with its units.
    """
    if "units_percentile" not in rows:
        return expected
    padded = (rows["units_percentile"] > 99) & (rows["claim_type"] != "inpatient")
    return expected.mask(padded, expected * (rows["expected_units"] / rows["units"]).clip(upper=1))
