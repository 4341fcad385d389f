"""How reasons speak of a stay's features: "admitted for heart failure; 2 other stays in a year; kidney disease"."""

import re
from collections.abc import Iterator

import pandas as pd

from claimwatch.learning.reasons import Phrase
from claimwatch.scorers.readmission.features import CHARLSON, EMERGENCIES, LENGTH, NOTES, UNPLANNED
from claimwatch.scorers.wording import PERSON, condition, count_of, counted, gravest_conditions

DESTINATIONS = {
    "against advice": "left against advice",
    "home": "discharged home",
    "home health": "discharged with home health care",
    "transfer": "transferred to another hospital",
    "psychiatric": "discharged to psychiatric care",
    "other": "",
}


def phrase(name: str, token: str | None) -> Phrase:
    match name, token:
        case "principal diagnosis", str(group):
            return condition(group, "admitted for {}")
        case "diagnosis" | "comorbidity" | "chronic condition", str(group):
            return condition(group)
        case "procedure", str(procedure):
            return Phrase(procedure, procedure.lower().replace(";", ","))
        case "discharged to", str(place):
            return Phrase(name, DESTINATIONS.get(place, f"discharged to {place}"))
        case "admission type", str(kind):
            return Phrase(UNPLANNED, "" if kind == "other" else f"{kind} admission")
        case _, str(word) if name == NOTES:
            return Phrase(word, f"notes mention {word}")
    return next((own for pattern, own in PHRASES.items() if re.search(pattern, name)), Phrase(name))


def _earlier_stays(rows: pd.DataFrame) -> Iterator[str]:
    for count, gap in rows[["stays in the last year", "days since the last stay"]].to_numpy(float):
        since = f"{counted(gap, 'day')} before this one" if gap > 0 else "on the day that this one began"
        if count > 1:
            yield f"{count:.0f} other stays in a year, the last ending {since}"
        else:
            yield f"another stay ended {since}" if count else "a stay over a year ago"


def _comorbidity(rows: pd.DataFrame) -> Iterator[str]:
    return (gravest_conditions(names.split("|")) for names in rows["comorbidity"])


def _dollars(rows: pd.DataFrame) -> Iterator[str]:
    return (f"${paid:,.0f} paid last year" for paid in rows.filter(regex="^last year's .* cost").sum(axis=1))


def _diagnoses(rows: pd.DataFrame) -> Iterator[str]:
    return (f"{counted(count, 'diagnosis', 'diagnoses')} in this stay" for count in rows["number of diagnoses"])


# By a pattern in the feature's name. The first match counts.
PHRASES = {
    "^(age|sex)$": PERSON,
    f"^{LENGTH}$": Phrase(LENGTH, count_of(LENGTH, "day", "in hospital")),
    UNPLANNED: Phrase(UNPLANNED, lambda rows: [UNPLANNED] * len(rows)),  # a known type says more, and goes first
    "transfers": Phrase("transfers", "transferred during the stay"),
    "stays|last stay|returns|days in hospital": Phrase("earlier stays", _earlier_stays),
    EMERGENCIES: Phrase(EMERGENCIES, count_of(EMERGENCIES, "emergency visit", "in the 6 months before")),
    CHARLSON: Phrase(CHARLSON, _comorbidity),
    "number of diagnoses": Phrase("diagnoses", _diagnoses),
    "cost$": Phrase("dollars", _dollars),
}
