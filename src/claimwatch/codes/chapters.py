"""The chapters of ICD diagnoses and procedures, under names that both revisions share."""

from functools import cache

# Each name, with the first and last beginning of a code in ICD-9 and in ICD-10. Both ends are inside.
DIAGNOSIS_CHAPTERS = (
    ("infectious disease", "001-139", "A00-B99 U07-U09"),
    ("neoplasms", "140-239", "C00-C9Z D00-D49"),
    ("endocrine and metabolic", "240-279", "E00-E89"),
    ("blood", "280-289", "D50-D89"),
    ("mental and behavioural", "290-319", "F01-F99"),
    ("nervous system and senses", "320-389", "G00-H95"),
    ("circulatory", "390-459", "I00-I99"),
    ("respiratory", "460-519", "J00-J99"),
    ("digestive", "520-579", "K00-K95"),
    ("genitourinary", "580-629", "N00-N99"),
    ("pregnancy and childbirth", "630-679", "O00-O9A"),
    ("skin", "680-709", "L00-L99"),
    ("musculoskeletal", "710-739", "M00-M99"),
    ("congenital", "740-759", "Q00-QA9"),
    ("perinatal", "760-779", "P00-P96"),
    ("symptoms and signs", "780-799", "R00-R99"),
    ("injury and poisoning", "800-999", "S00-T88"),
    ("external causes", "E00-E99", "V00-Y99"),
    ("health status and services", "V01-V91", "Z00-Z99"),
)
PROCEDURE_CHAPTERS = (
    ("nervous system", "01-05", "00-01"),
    ("endocrine system", "06-07", "0G"),
    ("eye", "08-16", "08"),
    ("ear, nose, mouth and throat", "18-29", "09 0C"),
    ("respiratory system", "30-34", "0B"),
    ("heart", "35-37", "02"),
    ("blood vessels", "38 390-393 395 397-398", "03-06"),
    ("dialysis and its access", "394 3995 5498", "5A1D 3E1M39"),
    ("blood and lymph", "40-41", "07"),
    ("ventilation", "967 9390", "5A09 5A19"),
    ("transfusion", "990", "30"),
    ("digestive system", "42-54", "0D-0F"),
    ("urinary system", "55-59", "0T"),
    ("male genital organs", "60-64", "0V"),
    ("female genital organs", "65-71", "0U"),
    ("obstetric", "72-75", "1"),
    ("musculoskeletal system", "76-84", "0K-0S 0X-0Y"),
    ("skin and breast", "85-86", "0H-0J"),
    ("imaging", "87-88 920-921", "B-C"),
    ("other", "0-9", "0-X"),
)


@cache
def chapter(code: str) -> str | None:
    """A diagnosis's chapter. ICD-9's V and E codes each have their own."""
    return _first_match(DIAGNOSIS_CHAPTERS, code)


@cache
def procedure_group(code: str) -> str | None:
    """The body system or the kind of a procedure."""
    return _first_match(PROCEDURE_CHAPTERS, code)


def is_among(code: str, icd9: str, icd10: str) -> bool:
    """Whether a code starts as one of its revision's listed beginnings does, or lies in a range such as 430-438."""
    revision, _, text = code.partition(":")
    ranges = (item.split("-") for item in {"9": icd9, "10": icd10}.get(revision, "").split())
    return any(ends[0] <= text[: len(ends[0])] and text[: len(ends[-1])] <= ends[-1] for ends in ranges)


def _first_match(table: tuple[tuple[str, str, str], ...], code: str) -> str | None:
    return next((name for name, icd9, icd10 in table if is_among(code, icd9, icd10)), None)
