"""A plan's own claims and enrolment, in the Tuva Project's input layout."""

from claimwatch.sources.declaration import (
    DIAGNOSIS,
    PROCEDURE,
    SERVICE_DATE,
    Choice,
    Code,
    Column,
    Date,
    Id,
    Integer,
    Money,
    Source,
    Table,
    Text,
    numbered,
)

CLAIM_TYPE = Choice(
    ("institutional", "professional", "dental", "vision", "undetermined"),
    (("I", "institutional"), ("P", "professional")),
)
DIAGNOSIS_SYSTEM = Choice(("icd-9-cm", "icd-10-cm"), (("icd-9", "icd-9-cm"), ("icd-10", "icd-10-cm")))
PROCEDURE_SYSTEM = Choice(
    ("icd-9-pcs", "icd-10-pcs"),
    (("icd-9", "icd-9-pcs"), ("icd-9-cm", "icd-9-pcs"), ("icd-10", "icd-10-pcs"), ("icd-10-cm", "icd-10-pcs")),
)
SEX = Choice(
    ("female", "male", "unknown"),
    (("F", "female"), ("M", "male"), *((other, "unknown") for other in ("U", "O", "X", "other", "non-binary"))),
)
MEMBER = (
    Column("member_id", Id(), "person_id", required=True, otherwise="member_id"),
    Column("plan_member_id", Id(), "member_id"),
)
ONE_MEMBER_ID = (
    "names its members by member_id where eligibility does by person_id, or the reverse. Give both files person_id,"
    ' or give the one that has it a mapping with columns.person_id = "member_id"'
)

CLAIM_LINE = Table(
    "medical_claim",
    r".*medical.?claim.*",
    (
        Column("claim_id", Id(), required=True),
        Column("line_number", Integer(), "claim_line_number", required=True),
        Column("claim_type", CLAIM_TYPE),
        Column("frequency", Code(pad_to=1), "claim_frequency_code"),
        Column("original_claim_id", Id()),
        *MEMBER,
        Column("from_date", SERVICE_DATE, "claim_start_date", required=True),
        Column("to_date", SERVICE_DATE, "claim_end_date", required=True, may_be_blank=True),
        Column("admission_date", SERVICE_DATE),
        Column("discharge_date", SERVICE_DATE),
        Column("paid_date", Date()),
        Column("admit_type", Code(pad_to=1), "admit_type_code"),
        Column("disposition", Code(pad_to=2), "discharge_disposition_code"),
        Column("place_of_service", Code(pad_to=2), "place_of_service_code"),
        Column("bill_type", Code(pad_to=3), "bill_type_code"),
        Column("drg", Code(pad_to=3), "drg_code"),
        Column("revenue_center", Code(pad_to=4), "revenue_center_code"),
        Column("units", Money(), "service_unit_quantity"),
        Column("service", Code(pad_to=5), "hcpcs_code"),
        Column("modifiers", Code(pad_to=2), numbered("hcpcs_modifier_", 5)),
        Column("rendering_npi", Id()),
        Column("billing_npi", Id()),
        Column("facility_npi", Id()),
        # A claim that is paid as a whole has its amount on one line.
        Column("paid_amount", Money(), required=True, may_be_blank=True),
        Column("diagnosis_system", DIAGNOSIS_SYSTEM, "diagnosis_code_type"),
        Column("principal_diagnosis", DIAGNOSIS, "diagnosis_code_1"),
        Column("diagnoses", DIAGNOSIS, numbered("diagnosis_code_", 25)),
        Column("procedure_system", PROCEDURE_SYSTEM, "procedure_code_type"),
        Column("procedures", PROCEDURE, numbered("procedure_code_", 25)),
    ),
    key=("claim_id", "line_number"),
    unit="claim_id",
    link="original_claim_id",
    void=("frequency", "8"),
    amount="paid_amount",
    required=True,
    unread=("claim_line_start_date", "drg_code_type", "allowed_amount", "charge_amount"),
    references={"member_id": "eligibility"},
    second_id=("plan_member_id", ONE_MEMBER_ID),
    oddities={"ends before it starts": "to_date < from_date", "line without an amount": "paid_amount is null"},
)
ENROLMENT = Table(
    "eligibility",
    r".*eligibility.*",
    (
        *MEMBER,
        Column("sex", SEX, "gender"),
        Column("race", Text()),
        Column("birth_date", Date(is_birth=True)),
        Column("death_date", Date()),
        Column("from_date", Date(), "enrollment_start_date", required=True),
        Column("to_date", Date(), "enrollment_end_date", required=True, may_be_blank=True),
    ),
    unit="member_id",
    oddities={"ends before it starts": "to_date < from_date", "death before birth": "death_date < birth_date"},
)

SOURCE = Source("claims", (CLAIM_LINE, ENROLMENT), has_calendar=True, has_stays=True, run_out_days=60, has_resends=True)
