from importlib.metadata import files

import pandas as pd
import pytest

from claimwatch import codes


@pytest.mark.parametrize(
    ("code", "chapter"),
    [
        ("9:0010", "infectious disease"),
        ("9:1398", "infectious disease"),
        ("9:1400", "neoplasms"),
        ("9:4599", "circulatory"),
        ("9:460", "respiratory"),
        ("9:9999", "injury and poisoning"),
        ("9:E8889", "external causes"),
        ("9:V5861", "health status and services"),
        ("10:E119", "endocrine and metabolic"),
        ("10:V892XXA", "external causes"),
        ("10:D499", "neoplasms"),
        ("10:D500", "blood"),
        ("10:O9A111", "pregnancy and childbirth"),
        ("9:OTHER", None),
        ("41001", None),
    ],
)
def test_chapters_include_both_their_ends(code, chapter):
    assert codes.chapter(code) == chapter


@pytest.mark.parametrize(
    ("icd9", "icd10", "group", "condition"),
    [
        ("9:41071", "10:I214", "Acute myocardial infarction", "myocardial infarction"),
        ("9:4280", "10:I509", "Congestive heart failure, nonhypertensive", "heart failure"),
        ("9:410", "10:I21A1", "Acute myocardial infarction", "myocardial infarction"),  # neither is in the tables
        ("9:25000", "10:E119", "Diabetes mellitus without complication", "diabetes"),
        ("9:25040", "10:E1122", "Diabetes mellitus with complications", "diabetes with complications"),
        ("9:4019", "10:I10", "Essential hypertension", None),
        ("9:???", "10:", None, None),
    ],
)
def test_both_revisions_share_their_groups(icd9, icd10, group, condition):
    for code in (icd9, icd10):
        assert (codes.diagnosis_group(code), codes.charlson_conditions(code)) == (group, (condition,) * bool(condition))


@pytest.mark.parametrize(
    ("icd9", "icd10", "group"),
    [
        ("9:3615", "10:0210099", "heart"),
        ("9:3995", "10:5A1D70Z", "dialysis and its access"),
        ("9:8154", "10:0SRC0J9", "musculoskeletal system"),
        ("9:9925", "10:3E03305", "other"),
    ],
)
def test_procedure_groups(icd9, icd10, group):
    assert codes.procedure_group(icd9) == codes.procedure_group(icd10) == group


def test_descriptions_mind_revision_and_leading_zeros():
    assert codes.describe("9:042") == "Human immunodeficiency virus [HIV] disease"
    assert codes.describe("9:0042") == "Shigella boydii"
    assert codes.describe("10:I10") == "Essential (primary) hypertension"
    assert codes.describe("9:I10") is None
    assert codes.describe_procedure("9:3995") == "Hemodialysis"


@pytest.mark.parametrize(
    ("code", "words", "group"),
    [
        ("10:E66811", "Obesity, class 1", "Other nutritional, endocrine, and metabolic disorders"),
        ("10:G35A", "Relapsing-remitting multiple sclerosis", "Multiple sclerosis"),
        ("10:G35", "Multiple sclerosis", "Multiple sclerosis"),
        ("10:G35Z9", "Multiple sclerosis", "Multiple sclerosis"),
        ("10:N183", "Chronic kidney disease, stage 3 (moderate)", "Chronic kidney disease"),
        ("10:U071", "COVID-19", "Viral infection"),
        ("10:I161", "Hypertensive emergency", "Hypertension with complications and secondary hypertension"),
        ("10:K6A01", "Diseases of the pelvis, not elsewhere classified", "Peritonitis and intestinal abscess"),
        ("9:2841", "Deficiency and other anemia", "Deficiency and other anemia"),
        ("10:U99", None, None),
        ("I10", None, None),
    ],
)
def test_new_and_retired_codes_are_described_and_grouped(code, words, group):
    assert (codes.describe(code), codes.diagnosis_group(code)) == (words, group)


def test_every_code_of_the_newest_list_has_words_a_group_and_a_chapter():
    [listing] = [file for file in (files("simple-icd-10-cm") or []) if file.name.startswith("code-list")]
    every = [f"10:{text}" for text in listing.read_text().split() if text[0].isalpha() and "-" not in text]
    assert len(every) > 95_000
    assert [code for code in every if not (codes.describe(code) and codes.diagnosis_group(code))] == []
    assert all(codes.chapter(category) for category in {code[:6] for code in every})


def test_titles_of_drgs():
    assert codes.describe_drg("291") == "Heart Failure and Shock with MCC"
    assert "drug-eluting stent" in codes.describe_drg("246").lower()  # retired in 2023
    assert [codes.describe_drg(drg) for drg in ("000", "560-1", "OTH")] == [None] * 3


def test_surnames_and_places_are_no_clinical_words():
    assert {"sepsis", "dialysis", "tracheostomy"} <= codes.clinical_words()
    assert not {"smith", "wilson", "parkinson", "boston", "garage"} & codes.clinical_words()


def test_groups_agree_with_those_of_ahrq(data):
    folder = data / "reference/ahrq_ccs_icd9_2015"
    table = pd.read_csv(folder / "$dxref 2015.csv", skiprows=3, usecols=[0, 1], header=None, dtype=str)
    ours = ("9:" + table[0].str.strip("' ")).map(codes.diagnosis_group)
    assert ours.notna().all()
    assert ours.groupby(table[1]).nunique().max() == 1


@pytest.mark.parametrize(
    ("code", "conditions"),
    [
        ("9:40493", ("heart failure", "kidney disease")),
        ("9:4373", ("peripheral vascular disease", "cerebrovascular disease")),
        ("9:25040", ("diabetes with complications",)),
        ("10:C7800", ("metastatic cancer",)),
        ("10:C7A010", ("cancer",)),  # sorts between C77 and C80
        *((code, ("cancer",)) for code in ("10:C860", "10:C4A9", "9:20901")),
        *((code, ("metastatic cancer",)) for code in ("10:C7B02", "9:20972")),
        *((code, ("diabetes",)) for code in ("10:E089", "10:E0965", "9:24900")),
        *((code, ("diabetes with complications",)) for code in ("10:E0822", "10:E0940", "9:24940")),
        *((code, ("severe liver disease",)) for code in ("10:I8510", "10:I8511", "10:K7682")),
        ("10:I132", ("heart failure", "kidney disease")),
        *((code, ()) for code in ("10:C4491", "10:D3A00", "9:20940", "10:E079")),
    ],
)
def test_charlson_conditions_of_one_code(code, conditions):
    assert codes.charlson_conditions(code) == conditions
