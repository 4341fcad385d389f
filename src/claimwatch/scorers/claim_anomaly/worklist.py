"""A batch of claims as the rows that an analyst reads."""

import numpy as np
import pandas as pd

from claimwatch.scorers.claim_anomaly.excess import LARGE_EXCESS, with_excess
from claimwatch.scorers.claim_anomaly.expectation import CHECKS
from claimwatch.scorers.claim_anomaly.hits import hits_of
from claimwatch.scorers.claim_anomaly.lines import listed, total
from claimwatch.scorers.claim_anomaly.model import BASELINE, REFERENCES, AnomalyModel
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.scorers.claim_anomaly.reasons import reasons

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
    "likely_amount",
]
BY_LINE = ["line_expected", "line_excess", "line_reasons"]
PERCENTILES = [f"{name}_percentile" for name in (*CHECKS, "expectation", *REFERENCES)]
# Whatever the score, an excess of so many dollars, at this multiple of the expected or of the median, is flagged.
FLAGGED_EXCESS, OF_EXPECTED, OF_MEDIAN = 10_000, 4, 10


def worklist(model: AnomalyModel, claims: pd.DataFrame, dictionary: Dictionary) -> pd.DataFrame:
    lines, hits = model.lines(claims), hits_of(claims)
    rows = pd.concat([claims, model.assess(claims, lines)], axis=1).reset_index(drop=True)
    evidence = rows.reindex(columns=[f"{check}_evidence" for check in CHECKS]).fillna(-1).to_numpy(float)
    rows["strongest"] = np.where(evidence.max(axis=1) > 0, np.array(CHECKS)[evidence.argmax(axis=1)], "")
    lines = with_excess(rows, lines, hits)
    sums = lines.groupby("claim")[["expected", "excess", "likely", "of_whole"]].sum(min_count=1).round(2)
    multiple = np.where(rows["detector"] == BASELINE, OF_MEDIAN, OF_EXPECTED)
    is_large = (sums["excess"] >= FLAGGED_EXCESS) & (rows["paid_amount"] >= multiple * sums["expected"])
    is_ruled = rows.index.isin(hits.dropna(subset="amount")["claim"])
    rows = rows.assign(
        is_flagged=rows["is_outlier"] | is_ruled | rows["is_clear"] | is_large,
        expected_amount=sums["expected"],
        excess_amount=sums["excess"],
        is_overpaid=np.minimum(rows["paid_amount"] - sums["expected"], sums["of_whole"]) >= LARGE_EXCESS,
    )
    of_claims, of_lines = reasons(rows, lines, hits, dictionary)
    rows = rows.assign(
        reasons=of_claims,
        likely_amount=sums["likely"].where(rows["is_flagged"]),
        line_expected=listed(lines, lines["expected"], " "),
        line_excess=listed(lines, lines["excess"], " "),
        line_reasons=listed(lines, of_lines, "\n").where(total(lines, of_lines.notna()) > 0),
    )
    return rows[[*COLUMNS, *BY_LINE, *(name for name in PERCENTILES if name in rows)]].set_axis(claims.index)
