"""How reasons speak of HHP's features. Its blanks, top codes and pay delays describe the files, and go untold."""

import re
from collections.abc import Iterator

import pandas as pd

from claimwatch.learning.reasons import Phrase
from claimwatch.scorers.hospital_days.hhp.feature_names import CONDITIONS, PROCEDURES
from claimwatch.scorers.members.features import AGE_AND_SEX
from claimwatch.scorers.wording import PEOPLE, count_of, counted

INPATIENT, DAYS = "claims with place Inpatient Hospital", "days in hospital this year"


def phrase(name: str, token: str | None) -> Phrase:
    # A pair is "radiology for pneumonia".
    if (condition := (token or name).rpartition(" for ")[2]) in CONDITIONS.values():
        return Phrase(condition, "" if "miscellaneous" in condition else condition.removeprefix("other "))
    if (procedure := name.removesuffix(" claims")) in PROCEDURES.values() and "surgery" in procedure:
        return Phrase(procedure, procedure.removeprefix("other "))
    return next((own for pattern, own in PHRASES.items() if re.search(pattern, name)), Phrase(name))


def _person(rows: pd.DataFrame) -> Iterator[str]:
    for cell in rows[AGE_AND_SEX]:
        sex, band = cell.split(", ")
        yield "" if band == "age unknown" else f"{PEOPLE.get(sex, 'member')} aged {band}"


def _hospital(rows: pd.DataFrame) -> Iterator[str]:
    for days, claims in rows[[DAYS, INPATIENT]].to_numpy(float):
        if days > 0:
            yield f"{counted(days, 'day')} in hospital this year"
        else:
            yield f"{counted(claims, 'inpatient claim')} this year" if claims else ""


# By a pattern in the feature's name. The first match counts.
PHRASES = {
    "top-coded|with no |pay delay|suppressed|truncated|blank": Phrase("the files"),
    f"^(age|sex|{AGE_AND_SEX})$": Phrase(AGE_AND_SEX, _person),
    f"{INPATIENT}|{DAYS}|stay": Phrase("hospital", _hospital),
    "Emergency": Phrase("emergencies", count_of("claims with specialty Emergency", "emergency claim", "this year")),
    "Urgent Care": Phrase("urgent care", "urgent care this year"),
    "Ambulance": Phrase("ambulance", "an ambulance trip this year"),
    "drugs": Phrase("drugs", count_of("months with drugs", "month", "with prescriptions")),
    "lab tests": Phrase("lab tests", count_of("lab tests", "lab test", "this year")),
    "^(claims|providers|vendors|specialties|months with a claim)$": Phrase(
        "claims", count_of("claims", "claim", "this year")
    ),
}
