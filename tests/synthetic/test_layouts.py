"""Generated files against what is published of the real ones: headers, sizes, shares and oddities."""

import gzip
import zipfile

import pandas as pd
import pytest
from pytest import approx

from claimwatch import synthetic

SCALES = {"cms_bsa": 1, "cms_synpuf": 0.03, "hhp": 0.1, "mimic3": 0.03, "mimic4": 0.015}


@pytest.fixture(scope="module")
def inbox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    for source, scale in SCALES.items():
        synthetic.generate(folder, source, scale)
    return folder


def read(inbox, pattern, **options):
    files = sorted(inbox.glob(pattern))
    return pd.concat([pd.read_csv(file, dtype=str, keep_default_na=False, **options) for file in files])


def header(file):
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as archive, archive.open(archive.namelist()[0]) as inner:
            return inner.readline()
    with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as stream:
        return stream.readline()


@pytest.mark.parametrize(
    ("pattern", "real_rows"),
    [
        ("cms_bsa/2008*", 588_415),
        ("cms_synpuf/*2008_Beneficiary*", 116_352),
        ("cms_synpuf/*Inpatient*", 66_773),
        ("cms_synpuf/*Outpatient*", 790_000),
        ("cms_synpuf/*Carrier*", 4_700_000),
        ("cms_synpuf/*Drug*", 5_500_000),
        ("hhp/Members.csv", 113_000),
        ("hhp/Claims.csv", 2_668_990),
        ("hhp/DrugCount.csv", 818_241),
        ("hhp/LabCount.csv", 361_484),
        ("hhp/DaysInHospital_Y2.csv", 76_038),
        ("hhp/DaysInHospital_Y3.csv", 71_435),
        ("hhp/Target.csv", 70_942),
        ("mimic3/PATIENTS*", 46_520),
        ("mimic3/ADMISSIONS*", 58_976),
        ("mimic3/DIAGNOSES*", 651_047),
        ("mimic3/NOTEEVENTS*", 2_083_180),
        ("mimic4/hosp/admissions*", 546_028),
        ("mimic4/hosp/diagnoses*", 6_364_488),
        ("mimic4/note/discharge*", 331_793),
    ],
)
def test_scale_1_is_the_size_of_the_real_files(inbox, pattern, real_rows):
    assert len(read(inbox, pattern, usecols=[0])) / SCALES[pattern.split("/")[0]] == approx(real_rows, rel=0.06)


@pytest.mark.parametrize(
    ("pattern", "column", "percent"),
    [
        ("cms_bsa/2008*", "BENE_SEX_IDENT_CD", {"1": 44, "2": 56}),
        ("cms_bsa/2008*", "BENE_AGE_CAT_CD", {"1": 20, "2": 13, "6": 21}),
        ("cms_bsa/2008*", "IP_CLM_DAYS_CD", {"1": 13, "2": 44, "3": 21, "4": 22}),
        ("cms_bsa/2008*", "IP_CLM_ICD9_PRCDR_CD", {"": 47}),
        ("cms_bsa/2008*", "IP_DRG_QUINT_PMT_CD", {"1": 20, "5": 20}),
        ("hhp/Members.csv", "Sex", {"F": 46, "M": 39, "": 15}),
        ("hhp/Members.csv", "AgeAtFirstClaim", {"": 5}),
        ("hhp/Claims.csv", "Specialty", {"Internal": 25, "Laboratory": 24, "General Practice": 18}),
        ("hhp/Claims.csv", "PlaceSvc", {"Office": 58, "Independent Lab": 25, "Inpatient Hospital": 3}),
        ("hhp/Claims.csv", "DSFS", {"0- 1 month": 27, "1- 2 months": 10, "11-12 months": 2, "": 2}),
        ("hhp/Claims.csv", "LengthOfStay", {"": 97}),
        ("hhp/Claims.csv", "PayDelay", {"162+": 3}),
        ("hhp/Claims.csv", "CharlsonIndex", {"0": 51, "1-2": 47, "3-4": 2}),
        ("hhp/Claims.csv", "PrimaryConditionGroup", {"MSC2a3": 19, "METAB3": 12, "ARTHSPIN": 11}),
        ("hhp/Days*", "DaysInHospital", {"0": 85, "1": 6, "2": 3}),
        ("hhp/Days*", "ClaimsTruncated", {"1": 5.5}),
        ("hhp/Target.csv", "DaysInHospital", {"": 100}),
        ("mimic3/ADMISSIONS*", "ADMISSION_TYPE", {"EMERGENCY": 71, "NEWBORN": 13, "ELECTIVE": 13, "URGENT": 2}),
        ("mimic3/ADMISSIONS*", "HOSPITAL_EXPIRE_FLAG", {"1": 10}),
    ],
)
def test_shares_are_the_published_ones(inbox, pattern, column, percent):
    found = read(inbox, pattern, usecols=[column])[column].value_counts(normalize=True) * 100
    assert {value: found[value] for value in percent} == approx(percent, abs=2)


@pytest.mark.parametrize(
    ("pattern", "real"),
    [
        ("cms_bsa/2008*", "cms_bsa/2008*"),
        ("cms_bsa/Diagnosis*", "cms_bsa/Diagnosis*"),
        ("cms_bsa/International*", "cms_bsa/International*"),
        *(
            (f"cms_synpuf/*{kind}*", f"cms_synpuf_headers/*{kind}*")
            for kind in ("Beneficiary", "Inpatient", "Outpatient", "Carrier", "Drug")
        ),
        *(
            (f"mimic4/hosp/{name}*", f"mimic4/hosp/{name}*")
            for name in ("patients", "admissions", "diagnoses_icd", "procedures_icd", "drgcodes")
        ),
    ],
)
def test_headers_are_the_publishers(inbox, data, pattern, real):
    assert {header(file).strip() for file in inbox.glob(pattern)} == {header(next(data.glob(real))).strip()}


def test_mimic3_headers_are_the_demos_in_quoted_upper_case(inbox, data):
    files = list(inbox.glob("mimic3/*.gz"))
    assert len(files) == 6
    for file in files:
        names = header(data / "mimic3" / file.stem).strip().upper().split(b",")
        assert header(file).strip().split(b",") == [b'"%s"' % name for name in names]


def test_bsa_repeats_rows_and_spreads_payments_as_the_real_file_does(inbox):
    claims = read(inbox, "cms_bsa/2008*").drop(columns="IP_CLM_ID")
    paid = claims.IP_DRG_QUINT_PMT_AVG.astype(int)
    assert len(claims.drop_duplicates()) == approx(180_000, rel=0.05)
    assert [paid.mean(), *paid.quantile([0.25, 0.5, 0.75, 1])] == approx([9313, 4008, 6352, 10760, 329467], rel=0.03)


def test_synpuf_has_its_oddities(inbox):
    stays, visits = read(inbox, "cms_synpuf/*Inpatient*"), read(inbox, "cms_synpuf/*Outpatient*")
    paid, years = stays.CLM_PMT_AMT.astype(float), stays.CLM_ADMSN_DT.str[:4].value_counts()
    assert (paid.min() <= 0, paid.max(), (paid % 1000 == 0).mean() > 0.99) == (True, 57_000, True)
    assert years["2008"] > years["2009"] > 1.5 * years["2010"]
    assert {"OTH", "000"} <= set(stays.CLM_DRG_CD)
    second = visits[visits.SEGMENT == "2"]
    assert set(second.CLM_FROM_DT) == {""}
    assert set(second.CLM_ID.isin(visits.CLM_ID[visits.SEGMENT == "1"])) == {True, False}
    with zipfile.ZipFile(inbox / "cms_synpuf/DE1_0_2010_Beneficiary_Summary_File_Sample_20.zip") as archive:
        assert archive.namelist() == ["DE1_0_2010_Beneficiary_Summary_File_Sample_1.csv"]


def test_a_synpuf_duplicate_has_the_later_id(inbox):
    copies = read(inbox, "planted/cms_synpuf.csv").query("scheme == 'duplicate'")
    assert len(copies) > 100
    assert (copies.claim_id > copies.related_claim_id).all()


def test_hhp_has_crlf_and_blanks_that_carry_signal(inbox):
    members = read(inbox, "hhp/Members.csv").merge(read(inbox, "hhp/Days*"))
    admitted = (members.DaysInHospital != "0").groupby(members.Sex == "").mean()
    assert header(inbox / "hhp/Claims.csv").endswith(b"SupLOS\r\n")
    assert admitted[True] == approx(0.3, abs=0.05)


def test_mimic3_has_its_oddities(inbox):
    stays = read(inbox, "mimic3/ADMISSIONS*").merge(read(inbox, "mimic3/PATIENTS*"), on="SUBJECT_ID")
    notes = read(inbox, "mimic3/NOTEEVENTS*")
    summaries = notes[notes.CATEGORY == "Discharge summary"]
    assert (stays.ADMITTIME.str[:4].astype(int) - stays.DOB.str[:4].astype(int)).max() >= 300
    assert (stays.DISCHTIME < stays.ADMITTIME).any()
    assert (len(summaries) / SCALES["mimic3"], summaries.TEXT.str.len().mean()) == approx((59_652, 10_000), rel=0.06)
    assert set(summaries.CHARTTIME) == {""}
    assert summaries.TEXT.str.contains("\n\\.\n", regex=False).any()
    assert "" in set(notes.HADM_ID)
    assert "1" in set(notes.ISERROR)
