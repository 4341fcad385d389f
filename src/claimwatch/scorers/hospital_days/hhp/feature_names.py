"""HHP's codes in the words that reasons use, and as numbers. A top code is taken at its number."""

from claimwatch.sources import hhp

CONDITIONS = {
    "MSC2a3": "minor and miscellaneous conditions",
    "METAB3": "other metabolic disease",
    "ARTHSPIN": "joint and spine disorders",
    "NEUMENT": "other neurological and mental disorders",
    "RESPR4": "acute respiratory disease",
    "MISCHRT": "miscellaneous heart disease",
    "SKNAUT": "skin and autoimmune disorders",
    "GIBLEED": "gastrointestinal bleeding",
    "INFEC4": "other infections",
    "TRAUMA": "other trauma",
    "HEART2": "other heart conditions",
    "RENAL3": "other kidney disease",
    "MISCL5": "miscellaneous symptoms",
    "ROAMI": "chest pain",
    "ODaBNCA": "ingestions and benign tumours",
    "COPD": "COPD",
    "GYNEC1": "gynaecological conditions",
    "UTI": "urinary tract infection",
    "CANCRB": "cancer (group B)",
    "FXDISLC": "fractures and dislocations",
    "AMI": "ischaemic heart disease",
    "HEMTOL": "blood disorders",
    "PRGNCY": "pregnancy",
    "HEART4": "atherosclerosis and vascular disease",
    "SEIZURE": "seizures",
    "APPCHOL": "appendix, hernia and gallbladder disease",
    "CHF": "heart failure",
    "GYNECA": "gynaecological cancer",
    "PNEUM": "pneumonia",
    "RENAL2": "chronic kidney failure",
    "GIOBSENT": "bowel obstruction and inflammation",
    "STROKE": "stroke",
    "CANCRA": "cancer (group A)",
    "FLaELEC": "fluid and electrolyte disorders",
    "MISCL1": "miscellaneous grave conditions",
    "HIPFX": "hip fracture",
    "METAB1": "diabetic crisis and related disorders",
    "PERVALV": "pericarditis and valve disease",
    "CATAST": "catastrophic conditions",
    "LIVERDZ": "liver disease",
    "CANCRM": "ovarian and metastatic cancer",
    "PERINTL": "perinatal conditions",
    "PNCRDZ": "pancreatic disease",
    "RENAL1": "acute kidney failure",
    "SEPSIS": "sepsis",
}
PROCEDURES = {
    "EM": "evaluation and management",
    "PL": "pathology and laboratory",
    "MED": "medicine",
    "SCS": "cardiovascular surgery",
    "RAD": "radiology",
    "SDS": "digestive surgery",
    "SIS": "skin surgery",
    "SMS": "musculoskeletal surgery",
    "ANES": "anaesthesia",
    "SGS": "genital surgery",
    "SEOA": "eye surgery",
    "SNS": "nervous system surgery",
    "SRS": "respiratory surgery",
    "SAS": "ear surgery",
    "SUS": "urinary surgery",
    "SMCD": "maternity care and delivery",
    "SO": "other surgery",
}

# For each counted column: the words for each of its values, and then for a blank.
COUNTED = {
    "specialty": {value: f"claims with specialty {value}" for value in hhp.SPECIALTIES.values},
    "place": {value: f"claims with place {value}" for value in hhp.PLACES.values},
    "condition_group": {value: f"claims for {CONDITIONS[value]}" for value in hhp.CONDITION_GROUPS.values},
    "charlson": {value: f"claims with Charlson index {value}" for value in hhp.CHARLSON_BANDS.values},
    "procedure_group": {value: f"{PROCEDURES[value]} claims" for value in hhp.PROCEDURE_GROUPS.values},
    "dsfs": {value: f"claims in month {n}" for n, value in enumerate(hhp.MONTHS_SINCE_FIRST.values, start=1)},
    "length_of_stay": {value: f"stays of {value.replace('- ', '-')}" for value in hhp.STAY_LENGTHS.values},
}
BLANK = {
    "specialty": "claims with no specialty",
    "place": "claims with no place",
    "condition_group": "claims with no condition",
    "charlson": "claims with no Charlson index",
    "procedure_group": "claims with no procedure",
    "dsfs": "claims with no month",
    "length_of_stay": "claims with no stay",
}
DISTINCT = {
    "specialty": "specialties",
    "place": "places of service",
    "condition_group": "condition groups",
    "procedure_group": "procedure groups",
    "dsfs": "months with a claim",
}

YEARS = {"Y1": 0, "Y2": 1, "Y3": 2}
AGES = {band: 10 * place + 5 for place, band in enumerate(hhp.AGE_BANDS.values)}
SEXES = {"F": "female", "M": "male"}
MONTHS = {value: month for month, value in enumerate(hhp.MONTHS_SINCE_FIRST.values, start=1)}
CHARLSON = dict(zip(hhp.CHARLSON_BANDS.values, (0, 1.5, 3.5, 5), strict=True))
STAY_DAYS = dict(zip(hhp.STAY_LENGTHS.values, (1, 2, 3, 4, 5, 6, 10.5, 21, 42, 70, 133, 182), strict=True))
