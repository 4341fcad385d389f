"""The dollars at stake on each line. Whatever is found wrong with a line, they count once."""

import numpy as np
import pandas as pd

from claimwatch.scorers.claim_anomaly.lines import in_cents, shares, total
from claimwatch.scorers.claim_anomaly.model import BASELINE

# A line is named from these odds, or from an excess of so many dollars.
NAMED_ODDS, LARGE_EXCESS = 100, 2_500
# The chance that an excess comes back rises with its odds, and is half of the most at EVEN_ODDS.
LEAST_CHANCE, MOST_CHANCE, EVEN_ODDS = 0.03, 0.6, 250
# The baseline knows no codes, so however dear a claim is, it may be rightly so.
BASELINE_ODDS = 50
LARGEST_AMOUNT = 1e11


def with_excess(rows: pd.DataFrame, lines: pd.DataFrame, hits: pd.DataFrame) -> pd.DataFrame:
    """The lines of assessed claims, with `expected`, `excess`, the `likely` part of it, and which checks name them.

    `of_whole` is a line's share of the excess that only the model of the whole claim finds.
    """
    claim, is_priced = lines["claim"].to_numpy(), lines["expected"].notna()
    named = {f"is_{check}_named": _is_named(rows, lines, check) for check in ("payment", "units")}
    named["is_payment_named"] |= lines["paid"] - lines["expected"] >= LARGE_EXCESS
    due = lines["expected_for_usual"].where(named["is_units_named"], lines["expected"])
    own = (lines["paid"] - due).clip(lower=0).where(named["is_payment_named"] | named["is_units_named"], 0)

    # The claim's model answers for the lines that have no price.
    whole = rows.get("expected_paid_amount", pd.Series(index=rows.index, dtype=float)).clip(upper=LARGEST_AMOUNT)
    paid, share = rows["paid_amount"].to_numpy(float), shares(lines, ~is_priced)
    rest = (whole.to_numpy() - total(lines, lines["expected"])).clip(0)
    left = (paid - _due(rows, whole).to_numpy() - total(lines, own)).clip(0, total(lines, lines["paid"] * (share > 0)))
    of_whole = left[claim] * share
    excess = own.where(is_priced, of_whole)

    evidence = rows.filter(["payment_evidence", "units_evidence"]).max(axis=1).fillna(0).to_numpy(float)
    of_claims = np.where(rows["detector"] == BASELINE, BASELINE_ODDS, 10**evidence)
    odds = lines[["payment_odds", "units_odds"]].max(axis=1).where(is_priced, of_claims[claim])
    likely = excess * (MOST_CHANCE * odds / (odds + EVEN_ODDS)).clip(lower=LEAST_CHANCE)
    ruled = _by_rules(lines, hits)
    excess, likely = np.fmax(excess, ruled["amount"]), np.fmax(likely, ruled["likely"])
    # A refund on another line has already come back.
    kept = np.minimum(1, np.nan_to_num(paid.clip(0)) / np.maximum(total(lines, excess), 0.01))[claim]
    return lines.assign(
        **named,
        expected=in_cents(lines, lines["expected"].fillna(pd.Series(rest[claim] * share)).clip(upper=LARGEST_AMOUNT)),
        excess=in_cents(lines, excess * kept),
        likely=likely * kept,
        of_whole=of_whole,
    )


def _is_named(rows: pd.DataFrame, lines: pd.DataFrame, check: str) -> pd.Series:
    """Also the worst line of a claim that stands out for this check above all."""
    odds, claim = lines[f"{check}_odds"], lines["claim"].to_numpy()
    is_cause = (rows["stands_out"] & (rows["strongest"] == check)).to_numpy()[claim]
    return (odds >= NAMED_ODDS) | (is_cause & (odds > 1) & (odds == odds.groupby(claim).transform("max")))


def _by_rules(lines: pd.DataFrame, hits: pd.DataFrame) -> pd.DataFrame:
    """For each line, the most that any rule puts at stake. A hit on several lines is shared by their payments."""
    met = hits.dropna(subset="amount").reset_index(names="hit").merge(lines.reset_index(names="line"), on="claim")
    met = met[met["number_x"].isna() | (met["number_x"] == met["number_y"])].sort_values(["hit", "line"])
    met = met.assign(claim=pd.factorize(met["hit"])[0])
    amount = met["amount"] * shares(met) if len(met) else met["amount"]
    found = pd.DataFrame({"amount": amount, "likely": amount * met["chance"]})
    return found.groupby(met["line"]).max().reindex(lines.index)


def _due(rows: pd.DataFrame, expected: pd.Series) -> pd.Series:
    """The payment is expected for the units billed. Where the units are the finding, fewer are due.

    An admission is paid as a whole, so its payment does not fall with its units.
    """
    if "expected_units" not in rows:
        return expected
    padded = (rows["units_percentile"] > 99) & (rows["claim_type"] != "inpatient") & rows["is_units_of_whole"].eq(True)
    return expected.mask(padded, expected * (rows["expected_units"] / rows["units"]).clip(upper=1))
