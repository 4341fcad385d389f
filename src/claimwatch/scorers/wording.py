"""The words that the reasons of all risk scores share: one name for each condition, and for a member's age."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

import pandas as pd

from claimwatch.codes import CHARLSON_WEIGHTS
from claimwatch.learning.reasons import Phrase

# CCS, Charlson, HCC and CMS's yearly summary each have a name of their own for these. The first match counts.
CONDITIONS = {
    "": r"residual codes|aftercare|administrative|screening|examination|unspecified nature|: place of",
    "a fall": r"e codes: fall",
    "an adverse effect of care or drugs": r"e codes: adverse",
    "an injury or poisoning": r"e codes",
    "pregnancy or childbirth": r"pregnancy|\blabor\b|puerperium|amniotic|c-section|malposition|umbilical|^ob-|forceps",
    "heart failure": r"heart failure",
    "heart attack": r"myocardial infarction|heart attack",
    "coronary heart disease": r"coronary athero|ischa?emic heart",
    "arrhythmia": r"dysrhythmia|arrhythmia",
    "hypertension": r"hypertension",
    "stroke or cerebrovascular disease": r"cerebrovascular|stroke|cerebral ischemia|precerebral",
    "peripheral vascular disease": r"peripheral vascular|peripheral and visceral athero|arteries of the extremities",
    "blood clot or phlebitis": r"phlebitis|deep vein",
    "diabetes with complications": r"diabetes.* with (chronic |severe acute )?complications",
    "diabetes": r"^diabetes",
    "acute kidney failure": r"acute and unspecified renal",
    "end-stage kidney disease": r"end-stage renal",
    "kidney disease": r"kidney disease",
    "asthma": r"asthma",
    "chronic lung disease": r"chronic lung|chronic obstructive|copd",
    "respiratory failure or shock": r"respiratory failure",
    "pneumonia": r"pneumonia",
    "sepsis": r"septicemia",
    "cirrhosis or liver failure": r"severe liver|cirrhosis|liver failure",
    "liver disease": r"liver disease",
    "hepatitis": r"hepatitis",
    "inflammatory bowel disease": r"regional enteritis|ulcerative colitis",
    "peptic ulcer": r"peptic ulcer|gastroduodenal ulcer",
    "skin ulcer": r"ulcer of skin",
    "metastatic cancer": r"metastatic|secondary malignancies",
    "skin cancer": r"cancer of skin",
    "cancer": r"other (severe )?cancers|malignant neoplasm|cancer, other and",
    "dementia or delirium": r"dementia",
    "seizures": r"epilepsy|seizure",
    "paralysis": r"paralysis|plegia",
    "Parkinson's or a related disease": r"parkinson",
    "psychosis": r"schizophrenia|^psychosis",
    "depression or bipolar disorder": r"mood disorders|depression|bipolar",
    "alcohol use disorder": r"alcohol",
    "drug use disorder": r"substance-related|drug use",
    "rheumatic disease": r"rheumat|lupus",
    "back problems": r"spondylosis",
    "hip fracture": r"neck of femur|hip fracture",
    "sickle cell disease or thalassemia": r"sickle",
    "high cholesterol or lipids": r"lipid",
    "anemia": r"anemia",
    "HIV": r"^hiv",
}
# Conditions that share a word here are one topic, so that a member is not told of both.
TOPICS = r"(?<!metastatic )cancer|diabetes|kidney disease"
SMALL_PRINT = r" \((except|not|exclud).*?\)|,? (except|without|excluding) .*|, NEC$|^Other (and \S+ )?"
PEOPLE = {"female": "woman", "male": "man"}


@cache
def condition(name: str, form: str = "{}") -> Phrase:
    """The phrase for a group of diagnoses, whichever scheme it is from. A vague group has no words."""
    short = re.sub(SMALL_PRINT, "", name.replace("`", "'"), flags=re.IGNORECASE).lower()
    words = next((plain for plain, pattern in CONDITIONS.items() if re.search(pattern, short)), short)
    shared = re.search(TOPICS, words)
    return Phrase(shared[0] if shared else words, words and form.format(words))


def gravest_conditions(charlson: Iterable[str]) -> str:
    """What stands for an index of comorbidity: two of the Charlson conditions behind it."""
    heaviest = sorted(filter(None, charlson), key=CHARLSON_WEIGHTS.__getitem__, reverse=True)
    return "; ".join(str(condition(name).words) for name in heaviest[:2])


def counted(number: float, thing: str, plural: str = "") -> str:
    return f"1 {thing}" if number == 1 else f"{number:,.0f} {plural or thing + 's'}"


def count_of(feature: str, thing: str, rest: str = "") -> Callable[[pd.DataFrame], Iterable[str]]:
    """Words such as "3 prescriptions in the last year"; none for a row that has none."""
    return lambda rows: (f"{counted(number, thing)} {rest}".strip() if number > 0 else "" for number in rows[feature])


def _person(rows: pd.DataFrame) -> Iterator[str]:
    for age, sex in zip(rows["age"], rows["sex"], strict=True):
        yield "" if pd.isna(age) else f"{PEOPLE.get(sex, 'member')} aged {age:.0f}"


PERSON = Phrase("age and sex", _person)
