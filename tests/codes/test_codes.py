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
        ("10:C7A010", ()),  # sorts between C77 and C80
    ],
)
def test_charlson_conditions_of_one_code(code, conditions):
    assert codes.charlson_conditions(code) == conditions
