"""How reasons speak of a member's features: "heart failure; 3 admissions since June 2025, 12 days in all"."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from claimwatch.learning.reasons import Phrase
from claimwatch.scorers.members.diagnoses import CHRONIC
from claimwatch.scorers.members.features import (
    ADMISSIONS,
    AGE_AND_SEX,
    CONDITIONS,
    EARLIER_INFARCTION,
    FIRST_ADMITTED,
    HCC_GROUPS,
    HCC_SCORE,
    QUARTERS,
    RECENT_CONDITIONS,
    YEARLY_CHAPTERS,
    YEARLY_CHRONIC,
    YEARLY_COST,
)
from claimwatch.scorers.members.records import CLAIM_TYPES
from claimwatch.scorers.wording import PERSON, condition, count_of, counted, gravest_conditions

YEAR = "in the last year"
CLAIMS_FOR = re.compile(f"claims for (.+) ({'|'.join([YEAR, *QUARTERS])})")


def phrase(name: str, token: str | None) -> Phrase:
    if token and name in (CONDITIONS, RECENT_CONDITIONS, HCC_GROUPS, "chronic condition"):
        return condition(token)
    if found := CLAIMS_FOR.fullmatch(name):
        return condition(found[1])
    if name in YEARLY_CHAPTERS:  # too broad to tell a nurse anything
        return condition(name) if name.startswith("pregnancy") else Phrase(name)
    return next((own for pattern, own in PHRASES.items() if re.search(pattern, name)), Phrase(name))


def _admissions(rows: pd.DataFrame) -> Iterator[str]:
    names = [ADMISSIONS, f"days in hospital {YEAR}", "interim hospital bills in the last 3 months", FIRST_ADMITTED]
    for count, days, interim_bills, first, earlier in rows[[*names, "admissions over a year ago"]].to_numpy(object):
        if count > 1:
            yield f"{count:.0f} admissions since {first:%B %Y}, {days:.0f} days in all"
        elif count:
            yield f"admitted in {first:%B %Y} for {counted(days, 'day')}"
        elif interim_bills:
            yield "still in hospital at the last bill"
        else:
            yield f"{counted(earlier, 'admission')} over a year ago" if earlier else ""


def _comorbidity(rows: pd.DataFrame) -> Iterator[str]:
    return (gravest_conditions(np.compress(has, CHRONIC)) for has in rows[YEARLY_CHRONIC].to_numpy() > 0)


def _claims(rows: pd.DataFrame) -> Iterator[str]:
    claims = rows[[f"{kind} claims {YEAR}" for kind in CLAIM_TYPES]].sum(axis=1)
    for count, paid in zip(claims, rows[YEARLY_COST], strict=True):
        yield f"{counted(count, 'claim')} and ${paid:,.0f} paid {YEAR}" if count else f"${paid:,.0f} paid {YEAR}"


def _chronic_conditions(rows: pd.DataFrame) -> Iterator[str]:
    for listed in rows["chronic condition"]:
        names = [str(condition(name).words) for name in listed.split("|")]
        yield f"{len(names)} conditions, among them {names[0]} and {names[1]}" if names[2:] else "; ".join(names)


def _summary_dollars(rows: pd.DataFrame) -> Iterator[str]:
    paid = rows.filter(like="dollars in the last full year").sum(axis=1)
    return (f"${dollars:,.0f} paid in the last full year" for dollars in paid)


# By a pattern in the feature's name. The first match counts.
PHRASES = {
    f"^(age|sex|{AGE_AND_SEX})$": PERSON,
    "^group$": Phrase("cluster", "cost and history like those of others at risk"),
    EARLIER_INFARCTION: condition("heart attack"),
    f"Charlson|{HCC_SCORE}": Phrase("comorbidity", _comorbidity),
    "^chronic conditions": Phrase("summary", _chronic_conditions),
    "dollars in the last full year": Phrase("use of care", _summary_dollars),
    "admissions|in hospital|inpatient|discharge|interim": Phrase("admissions", _admissions),
    "emergency": Phrase("emergencies", count_of(f"emergency claims {YEAR}", "emergency claim", YEAR)),
    "prescription": Phrase("prescriptions", count_of(f"prescriptions {YEAR}", "prescription", YEAR)),
    "nursing": Phrase("nursing", f"care at home or in a non-acute facility {YEAR}"),
    "dollars|claim|providers": Phrase("use of care", _claims),
}
