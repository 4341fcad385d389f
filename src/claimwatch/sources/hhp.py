"""Heritage Health Prize, release 3: no claim ids, dates or money. Identical claim rows are separate claims."""

from claimwatch.sources.declaration import Choice, Column, Id, Integer, Source, Table, choice

AGE_BANDS = choice("0-9 10-19 20-29 30-39 40-49 50-59 60-69 70-79 80+")
SPECIALTIES = choice(
    "Internal,Laboratory,General Practice,Surgery,Diagnostic Imaging,Emergency,Other,Pediatrics,"
    "Rehabilitation,Obstetrics and Gynecology,Anesthesiology,Pathology",
    ",",
)
PLACES = choice("Office,Independent Lab,Urgent Care,Outpatient Hospital,Inpatient Hospital,Ambulance,Other,Home", ",")
STAY_LENGTHS = choice(
    "1 day,2 days,3 days,4 days,5 days,6 days,1- 2 weeks,2- 4 weeks,4- 8 weeks,8-12 weeks,12-26 weeks,26+ weeks",
    ",",
)
MONTHS_SINCE_FIRST = Choice(("0- 1 month", *(f"{month}-{month + 1:2} months" for month in range(1, 12))))
CONDITION_GROUPS = choice(
    "MSC2a3 METAB3 ARTHSPIN NEUMENT RESPR4 MISCHRT SKNAUT GIBLEED INFEC4 TRAUMA HEART2 RENAL3 MISCL5 ROAMI"
    " ODaBNCA COPD GYNEC1 UTI CANCRB FXDISLC AMI HEMTOL PRGNCY HEART4 SEIZURE APPCHOL CHF GYNECA PNEUM RENAL2"
    " GIOBSENT STROKE CANCRA FLaELEC MISCL1 HIPFX METAB1 PERVALV CATAST LIVERDZ CANCRM PERINTL PNCRDZ RENAL1"
    " SEPSIS"
)
PROCEDURE_GROUPS = choice("EM PL MED SCS RAD SDS SIS SMS ANES SGS SEOA SNS SRS SAS SUS SMCD SO")
CHARLSON_BANDS = choice("0 1-2 3-4 5+")


def top_coded(low: int, top: int) -> Choice:
    return Choice((*map(str, range(low, top)), f"{top}+"))


MEMBER_ID = Column("member_id", Id(), "MemberID", required=True)
YEAR = Column("year", choice("Y1 Y2 Y3"), required=True)
DSFS = Column("dsfs", MONTHS_SINCE_FIRST, required=True, may_be_blank=True)
TRUNCATED = Column("claims_truncated", Integer(0, 1), "ClaimsTruncated", required=True)
KNOWN_MEMBER = {"member_id": "hhp_member"}

MEMBER = Table(
    "hhp_member",
    r"Members",
    (
        MEMBER_ID,
        Column("age_band", AGE_BANDS, "AgeAtFirstClaim", required=True, may_be_blank=True),
        Column("sex", choice("F M"), required=True, may_be_blank=True),
    ),
    key=("member_id",),
    required=True,
)
CLAIM = Table(
    "hhp_claim",
    r"Claims",
    (
        MEMBER_ID,
        Column("provider_id", Id(), "ProviderID"),
        Column("vendor", Id()),
        Column("pcp", Id()),
        YEAR,
        Column("specialty", SPECIALTIES),
        Column("place", PLACES, "PlaceSvc"),
        Column("pay_delay", top_coded(0, 162), "PayDelay"),
        Column("length_of_stay", STAY_LENGTHS, "LengthOfStay"),
        DSFS,
        Column("condition_group", CONDITION_GROUPS, "PrimaryConditionGroup"),
        Column("charlson", CHARLSON_BANDS, "CharlsonIndex"),
        Column("procedure_group", PROCEDURE_GROUPS, "ProcedureGroup"),
        Column("stay_suppressed", Integer(0, 1), "SupLOS"),
    ),
    required=True,
    references=KNOWN_MEMBER,
)
DRUG_COUNT = Table(
    "hhp_drug_count",
    r"DrugCount",
    (MEMBER_ID, YEAR, DSFS, Column("drug_count", top_coded(1, 7), "DrugCount", required=True)),
    key=("member_id", "year", "dsfs"),
    references=KNOWN_MEMBER,
)
LAB_COUNT = Table(
    "hhp_lab_count",
    r"LabCount",
    (MEMBER_ID, YEAR, DSFS, Column("lab_count", top_coded(1, 10), "LabCount", required=True)),
    key=("member_id", "year", "dsfs"),
    references=KNOWN_MEMBER,
)
DAYS = Table(
    "hhp_days",
    r"DaysInHospital.?Y(?P<year>[23])",
    (MEMBER_ID, TRUNCATED, Column("days", Integer(0, 15), "DaysInHospital", required=True)),
    key=("member_id",),
    references=KNOWN_MEMBER,
)
TARGET = Table("hhp_target", r"Target", (MEMBER_ID, TRUNCATED), key=("member_id",), references=KNOWN_MEMBER)

SOURCE = Source("hhp", (MEMBER, CLAIM, DRUG_COUNT, LAB_COUNT, DAYS, TARGET), unused=r".*(entry|submission).*")
