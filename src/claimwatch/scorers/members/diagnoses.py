"""The diagnosis groups that member features count."""

from functools import cache

import numpy as np
from scipy import sparse

from claimwatch.codes import CHARLSON_WEIGHTS, chapter, charlson_conditions, diagnosis_group
from claimwatch.codes.chapters import DIAGNOSIS_CHAPTERS
from claimwatch.scorers.code_sets import Sets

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


def groups_of(diagnoses: Sets) -> sparse.csr_array:
    """A row for each set of codes and a column for each of GROUPS: 1 where any of the codes is in the group."""
    known = np.array([_memberships(code) for code in diagnoses.names], bool).reshape(-1, len(GROUPS))
    return sparse.csr_array(diagnoses.has @ sparse.csr_matrix(known)).astype(np.int16)


@cache
def _memberships(code: str) -> np.ndarray:
    schemes = {CARDIOVASCULAR: [diagnosis_group(code)], CHAPTERS: [chapter(code)], CHRONIC: charlson_conditions(code)}
    return np.array([name in own for names, own in schemes.items() for name in names])
