"""Why a claim is worth a look. Reasons read `Kind: detail` and are separated by semicolons."""

from typing import Any

import numpy as np
import pandas as pd

from claimwatch.scorers.claim_anomaly.expectation import CHECKS, STAYS
from claimwatch.scorers.claim_anomaly.model import BASELINE, NO_PEERS, REFERENCES
from claimwatch.scorers.claim_anomaly.names import Dictionary, name
from claimwatch.scorers.claim_anomaly.rules import rule_reasons
from claimwatch.scorers.claim_anomaly.tokens import NO_PROCEDURE

ORDINARY = "Nothing stands out"
BANDS = {
    "stay_band": {1: "1 day", 2: "2 to 4 days", 3: "5 to 7 days", 4: "8 days or more"},
    "age_band": {1: "under 65", 2: "65 to 69", 3: "70 to 74", 4: "75 to 79", 5: "80 to 84", 6: "85 or over"},
}
CASE_FIELDS = ("principal_diagnosis", "drg", "procedures", "services")
# Besides the strongest check, any with odds of 100 to 1 is named.
ALSO_NAMED = 2.0


def reasons(assessed: pd.DataFrame, dictionary: Dictionary) -> pd.Series:
    """Sentences cost far more than scores, so only claims that stand out or break a rule get any."""
    told = assessed[assessed["stands_out"] | assessed["rules"].notna() | (assessed["detector"] == NO_PEERS)]
    texts = pd.Series(ORDINARY, assessed.index)
    rows = told.astype(object).where(told.notna(), None).itertuples()
    texts[told.index] = ["; ".join(_reasons(claim, dictionary)) for claim in rows]
    return texts


def _reasons(claim: Any, dictionary: Dictionary) -> list[str]:
    broken = rule_reasons(claim.rules)
    if claim.detector == NO_PEERS:
        paid = f", so nothing vouches for paying {_dollars(claim.paid_amount)}" if claim.stands_out else ""
        return [*broken, f"No peers: the model was trained on no {claim.care_setting} claim{paid}"]
    if not claim.stands_out:
        return broken
    if claim.detector == BASELINE:
        peer = "claim of as many days" if claim.is_per_diem else "claim"
        usual = (
            f"the median {peer} is {_dollars(claim.expected_paid_amount)}"
            if claim.expected_paid_amount
            else "no other claim was paid"
        )
        return [*broken, f"Payment: paid {_dollars(claim.paid_amount)} where {usual}"]
    if claim.detector in REFERENCES:
        whole = ", ".join([_case(claim, dictionary), f"paid {_dollars(claim.paid_amount or 0)}"])
        return [*broken, f"Rare claim: few are like {whole}, above all in {claim.rarest}"]
    evidence = {check: found for check in CHECKS if (found := getattr(claim, f"{check}_evidence", None)) is not None}
    strongest, *others = sorted(evidence, key=evidence.__getitem__, reverse=True)
    named = [strongest, *(check for check in others if evidence[check] >= ALSO_NAMED)]
    return [*broken, *(_finding(check, claim, dictionary) for check in named)]


def _finding(check: str, claim: Any, dictionary: Dictionary) -> str:
    if check == "payment":
        expected = f"about {_dollars(_about(claim.expected_paid_amount))} is expected"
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
