"""The 17 Charlson conditions, coded as in Quan and others (Medical Care, 2005), with Charlson's own weights.

Quan's lists are for the WHO's ICD-10 and the ICD-9-CM of 2005. These add the US codes for the same conditions.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from claimwatch.codes.chapters import is_among

# Name, weight, ICD-9 codes, ICD-10 codes.
CONDITIONS = (
    ("myocardial infarction", 1, "410 412", "I21 I22 I252"),
    (
        "heart failure",
        1,
        "39891 40201 40211 40291 40401 40403 40411 40413 40491 40493 4254-4259 428",
        "I099 I110 I130 I132 I255 I420 I425-I429 I43 I50 P290",
    ),
    (
        "peripheral vascular disease",
        1,
        "0930 4373 440 441 4431-4439 4471 5571 5579 V434",
        "I70 I71 I731 I738 I739 I771 I790-I798 K551 K558 K559 Z958 Z959",
    ),
    ("cerebrovascular disease", 1, "36234 430-438", "G45 G46 H340 I60-I69"),
    ("dementia", 1, "290 2941 3312", "F00-F03 F051 G30 G311"),
    (
        "chronic lung disease",
        1,
        "4168 4169 490-505 5064 5081 5088",
        "I278 I279 J40-J47 J60-J67 J684 J701 J703",
    ),
    ("rheumatic disease", 1, "4465 7100-7104 7140-7142 7148 725", "M05 M06 M315 M32-M34 M351 M353 M360"),
    ("peptic ulcer", 1, "531-534", "K25-K28"),
    (
        "mild liver disease",
        1,
        "07022 07023 07032 07033 07044 07054 0706 0709 570 571 5733 5734 5738 5739 V427",
        "B18 K700-K703 K709 K713-K715 K717 K73 K74 K754 K7581 K760 K762-K764 K768 K769 Z944",
    ),
    (
        "diabetes with complications",
        2,
        "2494-2497 2504-2507",
        "E082-E085 E092-E095 E102-E105 E107 E112-E115 E117 E122-E125 E127 E132-E135 E137 E142-E145 E147",
    ),
    ("diabetes", 1, "249 250", "E08-E14"),
    ("paralysis", 2, "3341 342 343 3440-3446 3449", "G041 G114 G801 G802 G81 G82 G830-G834 G839"),
    (
        "kidney disease",
        2,
        "40301 40311 40391 40402 40403 40412 40413 40492 40493 582 5830-5837 585 586 5880 V420 V451 V56",
        "I120 I131 I132 N032-N037 N03A N052-N057 N05A N18 N19 N250 Z49 Z940 Z992",
    ),
    (
        "cancer",
        2,
        "140-172 174-195 200-208 2090-2093 2386",
        "C00-C26 C30-C34 C37-C41 C43 C45-C58 C60-C76 C7A C81-C86 C88 C90-C97",
    ),
    (
        "severe liver disease",
        3,
        "4560-4562 5722-5728",
        "I85 I864 I982 K704 K711 K721 K729 K765-K767 K7682",
    ),
    ("metastatic cancer", 6, "196-199 2097", "C77 C78 C79 C7B C80"),
    ("HIV disease", 6, "042-044", "B20-B22 B24"),
)
CHARLSON_WEIGHTS = {name: weight for name, weight, _, _ in CONDITIONS}
MILDER_FORM = {
    "diabetes with complications": "diabetes",
    "severe liver disease": "mild liver disease",
    "metastatic cancer": "cancer",
}
"""The index counts only the graver of each pair."""


@cache
def charlson_conditions(code: str) -> tuple[str, ...]:
    """A few codes have two, as hypertensive heart and kidney disease does."""
    names = [name for name, _, icd9, icd10 in CONDITIONS if is_among(code, icd9, icd10)]
    return tuple(name for name in names if name not in map(MILDER_FORM.get, names))


def charlson_index(has: Mapping[str, Any]) -> Any:
    """From an array of flags for each condition."""
    counted = dict(has) | {milder: has[milder] & ~has[graver] for graver, milder in MILDER_FORM.items()}
    return sum(counted[name] * weight for name, weight in CHARLSON_WEIGHTS.items())
