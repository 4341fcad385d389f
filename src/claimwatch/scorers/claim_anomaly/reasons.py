"""Why a claim is worth a look. Reasons read `Kind: detail` and are separated by semicolons."""

from collections import defaultdict, namedtuple
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from claimwatch.scorers.claim_anomaly.expectation import CHECKS, STAYS
from claimwatch.scorers.claim_anomaly.model import BASELINE, NO_PEERS, REFERENCES
from claimwatch.scorers.claim_anomaly.names import Dictionary, name
from claimwatch.scorers.claim_anomaly.tokens import NO_PROCEDURE

ORDINARY = "Nothing stands out"
BANDS = {
    "stay_band": {1: "1 day", 2: "2 to 4 days", 3: "5 to 7 days", 4: "8 days or more"},
    "age_band": {1: "under 65", 2: "65 to 69", 3: "70 to 74", 4: "75 to 79", 5: "80 to 84", 6: "85 or over"},
}
CASE_FIELDS = ("principal_diagnosis", "drg", "procedures", "services")
# Besides the strongest check, any with odds of 100 to 1 is named.
ALSO_NAMED = 2.0


def reasons(
    rows: pd.DataFrame, lines: pd.DataFrame, hits: pd.DataFrame, dictionary: Dictionary
) -> tuple[pd.Series, pd.Series]:
    """Each claim's reasons and each line's. Sentences cost far more than scores, so only what stands out gets any.

    Rules that put dollars at stake come first, then lines by their excess, then the claim as a whole. What is said of
    a whole claim is also said of its paid lines.
    """
    told: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for hit in hits.dropna(subset="amount").itertuples():
        told[hit.claim].append((hit.number, hit.reason))
    named = lines[lines["is_payment_named"] | lines["is_units_named"]]
    for line in named.sort_values("excess", ascending=False, kind="stable").itertuples():
        told[line.claim] += [(line.number, text) for text in _of_line(line)]
    chosen = rows[rows["stands_out"] | rows["is_overpaid"] | (rows["detector"] == NO_PEERS)]
    with_lines = set(named["claim"])
    for claim in _records(chosen):
        told[claim.Index] += [(np.nan, text) for text in _of_claim(claim, dictionary, claim.Index in with_lines)]
    for hit in hits[hits["amount"].isna()].itertuples():
        told[hit.claim].append((hit.number, hit.reason))

    own = lines[lines["claim"].isin(list(told))]
    of_lines = [
        "; ".join(text for number, text in told[claim] if number == line or (np.isnan(number) and paid > 0)) or None
        for claim, line, paid in zip(own["claim"], own["number"], own["paid"], strict=True)
    ]
    of_claims = {claim: "; ".join(text for _, text in each) or ORDINARY for claim, each in told.items()}
    return (
        pd.Series(of_claims, dtype="str").reindex(rows.index, fill_value=ORDINARY),
        pd.Series(of_lines, own.index, dtype="str").reindex(lines.index),
    )


def _records(rows: pd.DataFrame) -> Iterator[Any]:
    """As `itertuples`, with None for every blank, and without dates, which are slow to convert and never told."""
    rows = rows.select_dtypes(exclude="datetime").reset_index(names="Index")
    record: Any = namedtuple("record", rows.columns)  # type: ignore[misc]
    return map(record, *(column.to_numpy(object, na_value=None) for _, column in rows.items()))


def _of_line(line: Any) -> Iterator[str]:
    which = f"line {line.number:.0f}, service {line.service},"
    if line.is_payment_named:
        units = f" for {_count(line.units, 'unit')}" if line.units > 1 else ""
        expected = _dollars(_about(line.expected))
        yield f"Payment: {which} paid {_dollars(line.paid)} where about {expected} is expected{units}"
    if line.is_units_named:
        usual = max(line.usual_units, 1)
        yield f"Units: {which} has {_count(line.units, 'unit')} where about {usual:,.0f} would be expected"


def _of_claim(claim: Any, dictionary: Dictionary, has_named_lines: bool) -> list[str]:
    if claim.detector == NO_PEERS:
        paid = f", so nothing vouches for paying {_dollars(claim.paid_amount)}" if claim.stands_out else ""
        return [f"No peers: the model was trained on no {claim.care_setting} claim{paid}"]
    if claim.detector == BASELINE:
        peer = "claim of as many days" if claim.is_per_diem else "claim"
        usual = (
            f"the median {peer} is {_dollars(claim.expected_paid_amount)}"
            if claim.expected_paid_amount
            else "no other claim was paid"
        )
        return [] if has_named_lines else [f"Payment: paid {_dollars(claim.paid_amount)} where {usual}"]
    named, rare = ["payment"] if claim.is_overpaid else [], []
    if claim.stands_out and claim.detector in REFERENCES:
        whole = ", ".join([_case(claim, dictionary), f"paid {_dollars(claim.paid_amount or 0)}"])
        rare = [f"Rare claim: few are like {whole}, above all in {claim.rarest}"]
    elif claim.stands_out:
        strong = [check for check in CHECKS if (getattr(claim, f"{check}_evidence", None) or 0) >= ALSO_NAMED]
        of_whole = [
            check
            for check in [claim.strongest, *strong]
            if check and getattr(claim, f"is_{check}_of_whole", None) is not False
        ]
        named = list(dict.fromkeys([*of_whole, *named]))
    return [*rare, *(_finding(check, claim, dictionary) for check in named)]


def _finding(check: str, claim: Any, dictionary: Dictionary) -> str:
    if check == "payment":
        expected = f"about {_dollars(_about(claim.expected_amount))} is expected"
        return f"Payment: paid {_dollars(claim.paid_amount)} where {expected} for {_case(claim, dictionary)}"
    if check == "stay":
        case = f"{_case(claim, dictionary, 'stay')}, paid {_dollars(claim.paid_amount or 0)}"
        return f"Stay: {_count(claim.days, 'day')} where about {claim.expected_days:.0f} would be expected for {case}"
    if check == "units":
        expected = f"about {max(claim.expected_units, 1):,.0f} would be expected"
        return f"Units: {_count(claim.units, 'unit')} where {expected} for {_case(claim, dictionary, 'units')}"
    field, code = claim.misfit_field, claim.misfit_code
    # A DRG that was held against the procedures alone may fit the diagnosis well.
    case = _case(claim, dictionary, "stay", "units", *set(CASE_FIELDS) - set(claim.misfit_given.split()))
    if field == "sex":
        return f"Demographics: a {code} member is unusual for {case}"
    if field == "age_group":
        age = BANDS["age_band"][claim.age_band] if claim.age_band else f"{claim.age:.0f}"
        return f"Demographics: a member aged {age} is unusual for {case}"
    if field == "stay_band":
        return f"Stay: {BANDS['stay_band'][claim.stay_band]} is unusual for {case}"
    misfit = "having no procedure" if code == NO_PROCEDURE else name(field, code, dictionary)
    return f"Coding: {misfit} does not fit {case}"


def _case(claim: Any, dictionary: Dictionary, *but: str) -> str:
    """The claim in a few words, leaving out what is in question."""
    parts = {}
    for field in CASE_FIELDS:
        if codes := (getattr(claim, field) or "").split():
            more = f" and {len(codes) - 1} more" if len(codes) > 1 else ""
            parts[field] = name(field, codes[0], dictionary) + more
    if claim.claim_type == "inpatient":
        days = None if claim.days is None else _count(claim.days, "day")
        parts["stay"] = BANDS["stay_band"].get(claim.stay_band, days) or ""
        parts["procedures"] = parts.pop("procedures", "no procedure")
    elif claim.days and (claim.care_setting in STAYS or claim.is_per_diem):
        parts["stay"] = _count(claim.days, "day")
    elif claim.units:
        parts["units"] = _count(claim.units, "unit")
    return ", ".join(text for part, text in parts.items() if text and part not in but) or "such a claim"


def _about(amount: float) -> float:
    return float(np.format_float_positional(amount, precision=2, fractional=False))


def _dollars(amount: float) -> str:
    return f"${amount:,.0f}"


def _count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"
