"""The diagnosis groups that member features count."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from claimwatch.codes import CHARLSON_WEIGHTS, chapter, charlson_conditions, diagnosis_group
from claimwatch.codes.chapters import DIAGNOSIS_CHAPTERS

CARDIOVASCULAR = (
    # AHRQ's CCS categories of the circulatory system, but for haemorrhoids.
    "Heart valve disorders",
    "Peri-, endo-, and myocarditis, cardiomyopathy",
    "Essential hypertension",
    "Hypertension with complications and secondary hypertension",
    "Acute myocardial infarction",
    "Coronary atherosclerosis and other heart disease",
    "Nonspecific chest pain",
    "Pulmonary heart disease",
    "Other and ill-defined heart disease",
    "Conduction disorders",
    "Cardiac dysrhythmias",
    "Cardiac arrest and ventricular fibrillation",
    "Congestive heart failure, nonhypertensive",
    "Acute cerebrovascular disease",
    "Occlusion or stenosis of precerebral arteries",
    "Other and ill-defined cerebrovascular disease",
    "Transient cerebral ischemia",
    "Late effects of cerebrovascular disease",
    "Peripheral and visceral atherosclerosis",
    "Aortic, peripheral, and visceral artery aneurysms",
    "Aortic and peripheral arterial embolism or thrombosis",
    "Other circulatory disease",
    "Phlebitis, thrombophlebitis and thromboembolism",
    "Varicose veins of lower extremity",
    "Other diseases of veins and lymphatics",
    # Risk factors, and conditions that mimic or go with heart disease.
    "Diabetes mellitus without complication",
    "Diabetes mellitus with complications",
    "Disorders of lipid metabolism",
    "Other nutritional, endocrine, and metabolic disorders",
    "Thyroid disorders",
    "Gout and other crystal arthropathies",
    "Fluid and electrolyte disorders",
    "Deficiency and other anemia",
    "Chronic kidney disease",
    "Acute and unspecified renal failure",
    "Chronic obstructive pulmonary disease and bronchiectasis",
    "Respiratory failure, insufficiency, arrest (adult)",
    "Other lower respiratory disease",
    "Pneumonia",
    "Syncope",
    "Malaise and fatigue",
    "Esophageal disorders",
    "Rheumatoid arthritis and related disease",
    "Mood disorders",
    "Anxiety disorders",
    "Substance-related disorders",
    "Screening and history of mental health and substance abuse codes",
)
CHAPTERS = tuple(name for name, *_ in DIAGNOSIS_CHAPTERS)
CHRONIC = tuple(CHARLSON_WEIGHTS)
GROUPS = (*CARDIOVASCULAR, *CHAPTERS, *CHRONIC)
NEW_INFARCTION = r"9:410\d[01]$|10:I2[12]"
"""Matches from a code's start. A fifth digit of 2 is later care for the same attack, and 412 and I25.2 are old ones."""


def groups_of(diagnoses: pd.Series) -> sparse.csr_array:
    """A row for each list of codes and a column for each of GROUPS: 1 where any of the codes is in the group."""
    lists = pc.split_pattern(pa.chunked_array([pa.array(diagnoses, pa.large_string())]).combine_chunks(), " ")
    codes = pc.dictionary_encode(pc.list_flatten(lists))
    known = np.array([_memberships(code) for code in codes.dictionary.to_pylist()], bool).reshape(-1, len(GROUPS))
    cells = (np.ones(len(codes), bool), codes.indices.to_numpy(), lists.offsets.to_numpy())
    return (sparse.csr_array(cells, shape=(len(lists), len(known))) @ sparse.csr_array(known)).astype(np.int16)


@cache
def _memberships(code: str) -> np.ndarray:
    schemes = {CARDIOVASCULAR: [diagnosis_group(code)], CHAPTERS: [chapter(code)], CHRONIC: charlson_conditions(code)}
    return np.array([name in own for names, own in schemes.items() for name in names])
