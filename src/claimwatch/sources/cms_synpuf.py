"""CMS DE-SynPUF, 2008-2010: yearly beneficiary summaries, three kinds of claim, and drug events."""

from claimwatch.sources.declaration import (
    DIAGNOSIS,
    PROCEDURE,
    SERVICE_DATE,
    Code,
    Column,
    Date,
    Id,
    Integer,
    Money,
    Source,
    Table,
    choice,
    numbered,
)

CHRONIC_FLAGS = "ALZHDMTA CHF CHRNKIDN CNCR COPD DEPRESSN DIABETES ISCHMCHT OSTEOPRS RA_OA STRKETIA"
MEMBER = Column("member_id", Id(), "DESYNPUF_ID", required=True)
CLAIM = Column("claim_id", Id(), "CLM_ID", required=True)
PRINCIPAL = Column("principal_diagnosis", DIAGNOSIS, "ICD9_DGNS_CD_1")
KNOWN_MEMBER = {"member_id": "synpuf_beneficiary"}
FACILITY_CLAIM = (
    MEMBER,
    CLAIM,
    Column("segment", Integer(1, 99), "SEGMENT", required=True),
    Column("provider_id", Id(), "PRVDR_NUM"),
    Column("paid_amount", Money(), "CLM_PMT_AMT", required=True),
    PRINCIPAL,
    Column("diagnoses", DIAGNOSIS, numbered("ICD9_DGNS_CD_", 10)),
    # Slots 2 to 6 hold diagnosis codes, whatever their name says.
    Column("procedure", PROCEDURE, "ICD9_PRCDR_CD_1"),
)

BENEFICIARY = Table(
    "synpuf_beneficiary",
    r".*?(?P<year>20\d\d).?Beneficiary.?Summary.*",
    (
        MEMBER,
        Column("birth_date", Date("birth"), "BENE_BIRTH_DT", required=True),
        Column("death_date", Date(), "BENE_DEATH_DT", required=True, may_be_blank=True),
        Column("sex", Integer(1, 2), "BENE_SEX_IDENT_CD", required=True),
        Column("race", Integer(0, 6), "BENE_RACE_CD"),
        Column("esrd", choice("Y 0"), "BENE_ESRD_IND"),
        Column("part_a_months", Integer(0, 12), "BENE_HI_CVRAGE_TOT_MONS"),
        Column("part_b_months", Integer(0, 12), "BENE_SMI_CVRAGE_TOT_MONS"),
        Column("hmo_months", Integer(0, 12), "BENE_HMO_CVRAGE_TOT_MONS"),
        Column("part_d_months", Integer(0, 12), "PLAN_CVRG_MOS_NUM"),
        # 1 is yes, 2 is no.
        *(Column(f"sp_{flag.lower()}", Integer(1, 2)) for flag in CHRONIC_FLAGS.split()),
        Column("inpatient_paid", Money(), "MEDREIMB_IP"),
        Column("outpatient_paid", Money(), "MEDREIMB_OP"),
        Column("professional_paid", Money(), "MEDREIMB_CAR"),
    ),
    key=("member_id",),
    required=True,
    warnings={"death before birth": "death_date < birth_date"},
    same_members_each_year=True,
)
INPATIENT = Table(
    "synpuf_inpatient",
    r".*Inpatient.?Claims.*",
    (
        *FACILITY_CLAIM,
        Column("from_date", SERVICE_DATE, "CLM_ADMSN_DT", required=True),
        Column("to_date", SERVICE_DATE, "NCH_BENE_DSCHRG_DT", required=True),
        Column("drg", Code(pad_to=3), "CLM_DRG_CD"),
    ),
    key=("claim_id", "segment"),
    group_key="claim_id",
    amount="paid_amount",
    required=True,
    references=KNOWN_MEMBER,
    warnings={"ends before it starts": "to_date < from_date"},
)
OUTPATIENT = Table(
    "synpuf_outpatient",
    r".*Outpatient.?Claims.*",
    (
        *FACILITY_CLAIM,
        # Blank on second segments.
        Column("from_date", SERVICE_DATE, "CLM_FROM_DT", required=True, may_be_blank=True),
        Column("to_date", SERVICE_DATE, "CLM_THRU_DT", required=True, may_be_blank=True),
        Column("services", Code(pad_to=5), numbered("HCPCS_CD_", 45)),
    ),
    key=("claim_id", "segment"),
    group_key="claim_id",
    amount="paid_amount",
    references=KNOWN_MEMBER,
    warnings={
        "ends before it starts": "to_date < from_date",
        "first segment without a date": "segment = 1 and to_date is null",
    },
)
CARRIER = Table(
    "synpuf_carrier",
    r".*Carrier.?Claims.*",
    (
        MEMBER,
        CLAIM,
        Column("from_date", SERVICE_DATE, "CLM_FROM_DT", required=True),
        Column("to_date", SERVICE_DATE, "CLM_THRU_DT", required=True),
        Column("provider_id", Id(), "TAX_NUM_1"),
        Column("paid_amount", Money(), numbered("LINE_NCH_PMT_AMT_", 13), required=True),
        PRINCIPAL,
        Column("diagnoses", DIAGNOSIS, numbered("ICD9_DGNS_CD_", 8)),
        Column("services", Code(pad_to=5), numbered("HCPCS_CD_", 13)),
        Column("line_services", Code(pad_to=5), numbered("HCPCS_CD_", 13), joined="by place"),
        Column("line_clinicians", Id(), numbered("PRF_PHYSN_NPI_", 13), joined="by place", is_lenient=True),
        Column("line_paid", Money(), numbered("LINE_NCH_PMT_AMT_", 13), joined="by place"),
        Column("line_allowed", Money(), numbered("LINE_ALOWD_CHRG_AMT_", 13), joined="by place", is_lenient=True),
    ),
    key=("claim_id",),
    amount="paid_amount",
    references=KNOWN_MEMBER,
    warnings={"ends before it starts": "to_date < from_date"},
)
DRUG = Table(
    "synpuf_drug",
    r".*Prescription.?Drug.?Events.*",
    (
        MEMBER,
        Column("fill_id", Id(), "PDE_ID", required=True),
        Column("filled_on", SERVICE_DATE, "SRVC_DT", required=True),
        Column("cost", Money(), "TOT_RX_CST_AMT", required=True),
    ),
    key=("fill_id",),
    references=KNOWN_MEMBER,
)

SOURCE = Source("cms_synpuf", (BENEFICIARY, INPATIENT, OUTPATIENT, CARRIER, DRUG), has_calendar=True, has_stays=True)
