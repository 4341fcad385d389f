"""CMS's Research Identifiable Files: Medicare's final claims, Part D events and yearly member files."""

from claimwatch.sources.declaration import (
    DIAGNOSIS,
    PROCEDURE,
    SERVICE_DATE,
    Code,
    Column,
    Date,
    Denial,
    Drg,
    Id,
    Integer,
    Money,
    Ndc,
    Source,
    Table,
    numbered,
)

FLAG, TWO_DIGITS = Code(pad_to=1), Code(pad_to=2)
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEPT", "OCT", "NOV", "DEC")
ENTITLEMENT = tuple(f"MDCR_ENTLMT_BUYIN_{month}_IND" for month in range(1, 13))
MANAGED_CARE = tuple(f"HMO_{month}_IND" for month in range(1, 13))
DUAL_STATUS = tuple(f"META_DUAL_ELGBL_STUS_{month}_CD" for month in MONTHS)


def _monthly(name: str, headers: tuple[str, ...], in_summary_file: str, *, required: bool = True) -> Column:
    """Twelve columns, which the Master Beneficiary Summary File names otherwise."""
    others = tuple(f"{in_summary_file}_{month:02}" for month in range(1, 13))
    return Column(name, FLAG, headers, required, True, formerly=others, is_lenient=not required, joined="by place")


MEMBER_ID = Column("member_id", Id(), "BENE_ID", required=True)
# F marks the final version of a claim; N, or a deletion, one that no longer stands.
STATUS = (Column("final_action", FLAG), Column("change", Code(), "DML_IND"))
CLAIM = (
    Column("claim_id", Id(), "CLM_ID", required=True),
    MEMBER_ID,
    *STATUS,
    Column("claim_type", TWO_DIGITS, "NCH_CLM_TYPE_CD", required=True),
    Column("from_date", SERVICE_DATE, "CLM_FROM_DT", required=True),
    Column("to_date", SERVICE_DATE, "CLM_THRU_DT", required=True, may_be_blank=True),
    Column("paid_date", Date("payment"), "NCH_WKLY_PROC_DT"),
    Column("claim_paid", Money(), "CLM_PMT_AMT", required=True, may_be_blank=True),
    Column("principal_diagnosis", DIAGNOSIS, "PRNCPAL_DGNS_CD"),
    Column("diagnoses", DIAGNOSIS, (*numbered("ICD_DGNS_CD", 25), *numbered("ICD_DGNS_E_CD", 12))),
    Column("revision", FLAG, "PRNCPAL_DGNS_VRSN_CD"),
    Column("service", Code(pad_to=5), "HCPCS_CD"),
    Column("modifiers", TWO_DIGITS, tuple(f"HCPCS_{nth}_MDFR_CD" for nth in ("1ST", "2ND", "3RD", "4TH"))),
)
KNOWN_MEMBER = {"member_id": "rif_member"}
BACKWARDS = {"ends before it starts": "to_date < from_date"}

FACILITY_LINE = Table(
    "rif_facility_line",
    r".*(inpatient|outpatient|snf|hha|hospice).*",
    (
        *CLAIM,
        Column("line_number", Integer(), "CLM_LINE_NUM", required=True),
        Column("ccn", Code(pad_to=6), "PRVDR_NUM", is_lenient=True),
        Column("facility_type", FLAG, "CLM_FAC_TYPE_CD"),
        Column("classification", FLAG, "CLM_SRVC_CLSFCTN_TYPE_CD"),
        Column("frequency", FLAG, "CLM_FREQ_CD"),
        Column("nonpayment_reason", Denial(), "CLM_MDCR_NON_PMT_RSN_CD"),
        Column("admission_date", SERVICE_DATE, "CLM_ADMSN_DT", is_lenient=True),
        Column("discharge_date", SERVICE_DATE, "NCH_BENE_DSCHRG_DT", is_lenient=True),
        Column("admit_type", FLAG, "CLM_IP_ADMSN_TYPE_CD"),
        Column("disposition", TWO_DIGITS, "PTNT_DSCHRG_STUS_CD"),
        Column("drg", Drg(), "CLM_DRG_CD"),
        Column("procedures", PROCEDURE, numbered("ICD_PRCDR_CD", 25)),
        Column("facility_npi", Id(), "ORG_NPI_NUM"),
        Column("attending_npi", Id(), "AT_PHYSN_NPI"),
        Column("rendering_npi", Id(), "RNDRNG_PHYSN_NPI"),
        Column("claim_charged", Money(), "CLM_TOT_CHRG_AMT", is_lenient=True),
        Column("revenue_center", Code(pad_to=4), "REV_CNTR"),
        Column("line_date", SERVICE_DATE, "REV_CNTR_DT", is_lenient=True),
        Column("units", Money(), "REV_CNTR_UNIT_CNT", is_lenient=True),
        Column("line_paid", Money(), "REV_CNTR_PMT_AMT_AMT", is_lenient=True),
        Column("line_charged", Money(), "REV_CNTR_TOT_CHRG_AMT", is_lenient=True),
    ),
    key=("claim_id", "line_number"),
    group_key="claim_id",
    may_be_empty=True,
    references=KNOWN_MEMBER,
    warnings=BACKWARDS,
    example="*inpatient*, *outpatient*, *snf*, *hha* or *hospice*",
)
SUPPLIER_LINE = Table(
    "rif_supplier_line",
    r".*(carrier|dme).*",
    (
        *CLAIM,
        Column("line_number", Integer(), "LINE_NUM", required=True),
        Column("denial", Denial(), "CARR_CLM_PMT_DNL_CD"),
        Column("processing", Denial(), "LINE_PRCSG_IND_CD"),
        Column("billing_npi", Id(), "CARR_CLM_BLG_NPI_NUM", formerly="PRVDR_NPI"),
        Column("organization_npi", Id(), "ORG_NPI_NUM"),
        Column("rendering_npi", Id(), "PRF_PHYSN_NPI"),
        Column("place_of_service", TWO_DIGITS, "LINE_PLACE_OF_SRVC_CD", is_lenient=True),
        Column("line_date", SERVICE_DATE, "LINE_1ST_EXPNS_DT", is_lenient=True),
        Column("units", Money(), "LINE_SRVC_CNT", is_lenient=True),
        Column("line_paid", Money(), "LINE_NCH_PMT_AMT", is_lenient=True),
        Column("line_allowed", Money(), "LINE_ALOWD_CHRG_AMT", is_lenient=True),
        Column("line_charged", Money(), "LINE_SBMTD_CHRG_AMT", is_lenient=True),
    ),
    key=FACILITY_LINE.key,
    group_key="claim_id",
    may_be_empty=True,
    references=KNOWN_MEMBER,
    warnings=BACKWARDS,
    example="*carrier* or *dme*",
)
FILL = Table(
    "rif_fill",
    r".*pde.*",
    (
        Column("claim_id", Id(), "PDE_ID", required=True),
        MEMBER_ID,
        *STATUS,
        Column("deletion", FLAG, "ADJSTMT_DLTN_CD"),
        Column("filled_on", SERVICE_DATE, "SRVC_DT", required=True),
        Column("paid_date", Date("payment"), "PD_DT"),
        Column("ndc", Ndc(), "PROD_SRVC_ID", is_lenient=True),
        Column("quantity", Money(), "QTY_DSPNSD_NUM", is_lenient=True),
        Column("days_supply", Money(), "DAYS_SUPLY_NUM", is_lenient=True),
        Column("pharmacy_id", Id(), "SRVC_PRVDR_ID", is_lenient=True),
        Column("prescriber_id", Id(), "PRSCRBR_ID", is_lenient=True),
        Column("cost", Money(), "TOT_RX_CST_AMT", required=True, may_be_blank=True),
    ),
    key=("claim_id",),
    amount="cost",
    may_be_empty=True,
    references=KNOWN_MEMBER,
)
MEMBER_YEAR = Table(
    "rif_member",
    r".*(?:beneficiary|mbsf).*?(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d).*",
    (
        MEMBER_ID,
        Column("birth_date", Date("birth"), "BENE_BIRTH_DT", required=True, may_be_blank=True),
        Column("sex", Integer(0, 2), "BENE_SEX_IDENT_CD", formerly="SEX_IDENT_CD", is_lenient=True),
        Column("race", Integer(0, 9), "BENE_RACE_CD", is_lenient=True),
        Column("death_date", Date(), "DEATH_DT", formerly="BENE_DEATH_DT"),
        _monthly("entitlement", ENTITLEMENT, "MDCR_ENTLMT_BUYIN_IND"),
        _monthly("managed_care", MANAGED_CARE, "HMO_IND"),
        _monthly("dual_status", DUAL_STATUS, "DUAL_STUS_CD", required=False),
    ),
    key=("member_id",),
    required=True,
    warnings={"death before birth": "death_date < birth_date"},
    example="beneficiary_2024",
)

SOURCE = Source(
    "cms_rif",
    (MEMBER_YEAR, FACILITY_LINE, SUPPLIER_LINE, FILL),
    has_calendar=True,
    has_stays=True,
    run_out_days=60,
    unused=r".*(beneficiary.?history|export.?summary).*",
)
