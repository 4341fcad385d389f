"""The Claim and Claim Line Feed, which CMS sends each month to Medicare's accountable care organizations."""

from typing import Any

from claimwatch.sources.cms_cclf_fields import FIELDS
from claimwatch.sources.declaration import (
    DIAGNOSIS,
    PROCEDURE,
    RECORD_LENGTH,
    SERVICE_DATE,
    Code,
    Column,
    Date,
    Denial,
    Drg,
    FileSet,
    Id,
    Integer,
    Money,
    Ndc,
    Source,
    Table,
)

# In P.A1234.ACO.ZC1Y24.D240315.T1200000, the set is Y24.D240315: the performance year, and the day it was made.
NAME = r".*(?:ZC|CCLF.?){number}(?!\d)(?:(?P<file_set>(?:[YR]\d\d)?\.D\d{{6}})(?!\d))?.*|.*{title}.*"
# ACOs also name the files by their titles.
TITLES = (
    "summary.?statistics",
    "claims?.?header",
    "revenue.?center",
    "procedure.?code",
    "diagnosis.?code",
    "part.?b.?physician",
    "part.?b.?dme",
    "part.?d(?!me)",
    "beneficiary.?demographics",
    "xref",
)
FLAG, TWO_DIGITS = Code(pad_to=1), Code(pad_to=2)


def _file(number: int, name: str, *columns: Column, **declared: Any) -> Table:
    return Table(
        f"cclf_{name}",
        NAME.format(number=number, title=TITLES[number]),
        (*columns, Column(RECORD_LENGTH, Integer())),
        may_be_empty=True,
        fields=FIELDS[number],
        example=f"*ZC{number}Y??.D??????.T* or cclf{number}*",
        **declared,
    )


CLAIM_ID = Column("claim_id", Id(), "CUR_CLM_UNIQ_ID", required=True)
LINE_NUMBER = Column("line_number", Integer(), "CLM_LINE_NUM", required=True)
SEQUENCE = Column("sequence", Integer(), "CLM_VAL_SQNC_NUM", required=True, may_be_blank=True)
REVISION = Column("revision", FLAG, "DGNS_PRCDR_ICD_IND")
SERVICE = Column("service", Code(pad_to=5), "CLM_LINE_HCPCS_CD")
UNITS = Column("units", Money(), "CLM_LINE_SRVC_UNIT_QTY", is_lenient=True)
MODIFIERS = Column("modifiers", TWO_DIGITS, tuple(f"HCPCS_{place}_MDFR_CD" for place in range(1, 6)), is_lenient=True)
LINE_DATE = Column("line_date", SERVICE_DATE, "CLM_LINE_FROM_DT", is_lenient=True)
CLAIM = (
    CLAIM_ID,
    Column("mbi", Id(), "BENE_MBI_ID", required=True),
    # 0 is an original, 1 a cancellation and 2 an adjustment.
    Column("adjustment", Integer(0, 2), "CLM_ADJSMT_TYPE_CD", required=True),
    Column("paid_date", Date("payment"), "CLM_EFCTV_DT", required=True, may_be_blank=True),
)
PERIOD = (
    Column("from_date", SERVICE_DATE, "CLM_FROM_DT", required=True),
    Column("to_date", SERVICE_DATE, "CLM_THRU_DT", required=True, may_be_blank=True),
)
PART_B = (
    *CLAIM,
    *PERIOD,
    LINE_NUMBER,
    LINE_DATE,
    SERVICE,
    Column("control_number", Id(), "CLM_CNTL_NUM", required=True, may_be_blank=True),
    Column("place_of_service", TWO_DIGITS, "CLM_POS_CD", is_lenient=True),
    Column("paid_amount", Money(), "CLM_LINE_CVRD_PD_AMT", required=True, may_be_blank=True),
    Column("allowed_amount", Money(), "CLM_LINE_ALOWD_CHRG_AMT", is_lenient=True),
    Column("denial", Denial(), "CLM_CARR_PMT_DNL_CD"),
    Column("processing", Denial(), "CLM_PRCSG_IND_CD"),
)
BACKWARDS = {"ends before it starts": "to_date < from_date"}
OF_A_HEADER = {"claim_id": "cclf_header"}

FILES = (
    _file(
        1,
        "header",
        *CLAIM,
        *PERIOD,
        Column("claim_type", TWO_DIGITS, "CLM_TYPE_CD", required=True),
        Column("ccn", Code(pad_to=6), "PRVDR_OSCAR_NUM", is_lenient=True),
        Column("billing_ccn", Code(pad_to=6), "CLM_BLG_PRVDR_OSCAR_NUM", is_lenient=True),
        Column("facility_type", FLAG, "CLM_BILL_FAC_TYPE_CD"),
        Column("classification", FLAG, "CLM_BILL_CLSFCTN_CD"),
        Column("frequency", FLAG, "CLM_BILL_FREQ_CD"),
        Column("nonpayment_reason", Denial(), "CLM_MDCR_NPMT_RSN_CD"),
        Column("paid_amount", Money(), "CLM_PMT_AMT", required=True, may_be_blank=True),
        Column("charge_amount", Money(), "CLM_MDCR_INSTNL_TOT_CHRG_AMT", is_lenient=True),
        Column("disposition", TWO_DIGITS, "BENE_PTNT_STUS_CD"),
        Column("admit_type", FLAG, "CLM_ADMSN_TYPE_CD"),
        Column("drg", Drg(), "DGNS_DRG_CD"),
        Column("principal_diagnosis", DIAGNOSIS, "PRNCPL_DGNS_CD"),
        REVISION,
        Column("facility_npi", Id(), "FAC_PRVDR_NPI_NUM"),
        Column("billing_npi", Id(), "CLM_BLG_PRVDR_NPI_NUM"),
        Column("attending_npi", Id(), "ATNDG_PRVDR_NPI_NUM"),
        key=("claim_id",),
        amount="paid_amount",
        required=True,
        warnings=BACKWARDS,
    ),
    _file(
        2,
        "revenue_line",
        CLAIM_ID,
        LINE_NUMBER,
        LINE_DATE,
        Column("revenue_center", Code(pad_to=4), "CLM_LINE_PROD_REV_CTR_CD", required=True, may_be_blank=True),
        Column("revenue_date", SERVICE_DATE, "CLM_LINE_INSTNL_REV_CTR_DT", is_lenient=True),
        SERVICE,
        MODIFIERS,
        UNITS,
        Column("paid_amount", Money(), "CLM_LINE_CVRD_PD_AMT", is_lenient=True),
        group_key="claim_id",
        required=True,
        references=OF_A_HEADER,
    ),
    _file(
        3,
        "procedure",
        CLAIM_ID,
        SEQUENCE,
        Column("code", PROCEDURE, "CLM_PRCDR_CD", required=True, may_be_blank=True),
        REVISION,
    ),
    _file(
        4,
        "diagnosis",
        CLAIM_ID,
        SEQUENCE,
        Column("category", FLAG, "CLM_PROD_TYPE_CD", is_lenient=True),
        Column("code", DIAGNOSIS, "CLM_DGNS_CD", required=True, may_be_blank=True),
        required=True,
    ),
    _file(
        5,
        "physician_line",
        *PART_B,
        MODIFIERS,
        UNITS,
        Column("rendering_npi", Id(), "RNDRG_PRVDR_NPI_NUM", required=True, may_be_blank=True),
        Column("submitted_npi", Id(), "CLM_RNDRG_PRVDR_NPI_NUM"),
        Column("line_diagnosis", DIAGNOSIS, "CLM_LINE_DGNS_CD"),
        Column("diagnoses", DIAGNOSIS, tuple(f"CLM_DGNS_{place}_CD" for place in range(1, 13))),
        REVISION,
        group_key="claim_id",
        amount="paid_amount",
        required=True,
        warnings=BACKWARDS,
    ),
    _file(
        6,
        "equipment_line",
        *PART_B,
        Column("supplier_npi", Id(), "PAYTO_PRVDR_NPI_NUM", required=True, may_be_blank=True),
        Column("billing_npi", Id(), "CLM_BLG_PRVDR_NPI_NUM"),
        group_key="claim_id",
        amount="paid_amount",
        warnings=BACKWARDS,
    ),
    _file(
        7,
        "fill",
        *CLAIM,
        Column("filled_on", SERVICE_DATE, "CLM_LINE_FROM_DT", required=True),
        Column("ndc", Ndc(), "CLM_LINE_NDC_CD", is_lenient=True),
        UNITS,
        Column("days_supply", Money(), "CLM_LINE_DAYS_SUPLY_QTY", is_lenient=True),
        Column("paid_amount", Money(), "CLM_LINE_BENE_PMT_AMT", required=True, may_be_blank=True),
        Column("pharmacy_id_type", TWO_DIGITS, "PRVDR_SRVC_ID_QLFYR_CD"),
        Column("pharmacy_id", Id(), "CLM_SRVC_PRVDR_GNRC_ID_NUM"),
        Column("prescriber_id", Id(), "CLM_PRSBNG_PRVDR_GNRC_ID_NUM", is_lenient=True),
        Column("dispensing_status", FLAG, "CLM_DSPNSNG_STUS_CD"),
        Column("prescription", Id(), "CLM_LINE_RX_SRVC_RFRNC_NUM", required=True, may_be_blank=True),
        Column("fill_number", Id(), "CLM_LINE_RX_FILL_NUM"),
        amount="paid_amount",
    ),
    _file(
        8,
        "member",
        Column("mbi", Id(), "BENE_MBI_ID", required=True),
        Column("birth_date", Date("birth"), "BENE_DOB", required=True, may_be_blank=True),
        Column("sex", Integer(0, 2), "BENE_SEX_CD", is_lenient=True),
        Column("race", Integer(0, 9), "BENE_RACE_CD", is_lenient=True),
        Column("dual_status", TWO_DIGITS, "BENE_DUAL_STUS_CD", is_lenient=True),
        Column("death_date", Date(), "BENE_DEATH_DT", required=True, may_be_blank=True),
        Column("hospice_from", Date(), "BENE_RNG_BGN_DT", is_lenient=True),
        Column("hospice_to", Date(), "BENE_RNG_END_DT", is_lenient=True),
        Column("part_a_from", Date(), "BENE_PART_A_ENRLMT_BGN_DT", is_lenient=True),
        Column("part_b_from", Date(), "BENE_PART_B_ENRLMT_BGN_DT", is_lenient=True),
        group_key="mbi",
        required=True,
        warnings={"death before birth": "death_date < birth_date"},
    ),
    _file(
        9,
        "crosswalk",
        Column("mbi", Id(), "CRNT_NUM", required=True),
        Column("previous_mbi", Id(), "PRVS_NUM", required=True, may_be_blank=True),
        Column("obsolete_on", Date(), "PRVS_ID_OBSLT_DT", is_lenient=True),
    ),
)
SUMMARY = Table(
    "cclf_summary",
    NAME.format(number=0, title=TITLES[0]),
    (
        Column("file_type", Code(), "File Number", required=True, formerly="File Type"),
        Column("records", Integer(), "Total Records Count", required=True, formerly="Total Record Count"),
        Column(RECORD_LENGTH, Integer(), is_lenient=True),
    ),
    example="*ZC0Y??.D??????.T* or cclf0*",
)

SOURCE = Source(
    "cms_cclf",
    (*FILES, SUMMARY),
    has_calendar=True,
    has_stays=True,
    run_out_days=60,
    unused=r".*(?:ZC|CCLF.?)[AB].*",
    file_set=FileSet(SUMMARY.name, {table.name: f"CCLF{number}" for number, table in enumerate(FILES, 1)}),
)
