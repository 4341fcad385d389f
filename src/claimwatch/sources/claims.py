"""A plan's own claims, fills and enrolment, in the Tuva Project's input layout."""

from claimwatch.sources.declaration import (
    DIAGNOSIS,
    PROCEDURE,
    SERVICE_DATE,
    Choice,
    Code,
    Column,
    Date,
    Drg,
    Id,
    Integer,
    Money,
    Ndc,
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
# R, A and digits mean different things at different payers, so they need a mapping.
PAID = ("P", "PD", "pay", "payable", "approved", "accepted", "partially paid", "partially denied", "partial")
DENIED = ("D", "DN", "den", "deny", "denial", "rej", "reject", "rejected", "declined", "disallowed")
CLAIM_STATUS = Choice(("paid", "denied"), (*((word, "paid") for word in PAID), *((word, "denied") for word in DENIED)))
DRG_TYPE = Choice(
    ("ms-drg", "apr-drg"), (("MS", "ms-drg"), ("CMS", "ms-drg"), ("CMS-DRG", "ms-drg"), ("APR", "apr-drg"))
)
FLAG = Choice(
    ("yes", "no"),
    (*((word, "yes") for word in ("1", "Y", "T", "true")), *((word, "no") for word in ("0", "N", "F", "false"))),
)
MEMBER = (
    Column("member_id", Id(), "person_id", required=True, formerly="patient_id", otherwise="member_id"),
    Column("plan_member_id", Id(), "member_id"),
    Column("data_source", Text()),
)
CLAIM = (
    Column("claim_id", Id(), required=True),
    Column("line_number", Integer(), "claim_line_number", required=True),
    Column("frequency", Code(pad_to=1), "claim_frequency_code"),
    Column("original_claim_id", Id()),
    Column("claim_status", CLAIM_STATUS, is_lenient=True),
    *MEMBER,
)
PAYMENT = (
    Column("paid_date", Date("payment")),
    # A claim that is paid as a whole has its amount on one line.
    Column("paid_amount", Money(), required=True, may_be_blank=True),
    Column("allowed_amount", Money(), is_lenient=True),
)
ONE_MEMBER_ID = (
    "names its members by member_id where eligibility does by person_id, or the reverse. Give both files person_id,"
    ' or give the one that has it a mapping with columns.person_id = "member_id"'
)

CLAIM_LINE = Table(
    "medical_claim",
    r".*medical.?claim.*",
    (
        *CLAIM,
        Column("claim_type", CLAIM_TYPE),
        Column("from_date", SERVICE_DATE, "claim_start_date", required=True),
        Column("to_date", SERVICE_DATE, "claim_end_date", required=True, may_be_blank=True),
        Column("line_date", SERVICE_DATE, "claim_line_start_date", is_lenient=True),
        Column("admission_date", SERVICE_DATE),
        Column("discharge_date", SERVICE_DATE),
        Column("admit_type", Code(pad_to=1), "admit_type_code"),
        Column("disposition", Code(pad_to=2), "discharge_disposition_code"),
        Column("condition_codes", Code(pad_to=2), numbered("condition_code_", 11), is_lenient=True),
        Column("place_of_service", Code(pad_to=2), "place_of_service_code"),
        Column("bill_type", Code(pad_to=3), "bill_type_code"),
        Column("drg", Drg(), "drg_code", formerly="ms_drg_code"),
        Column("drg_type", DRG_TYPE, "drg_code_type", implied_by=("ms_drg_code", "ms-drg"), is_lenient=True),
        Column("apr_drg", Drg(), "apr_drg_code", is_lenient=True),
        Column("revenue_center", Code(pad_to=4), "revenue_center_code"),
        Column("units", Money(), "service_unit_quantity"),
        Column("service", Code(pad_to=5), "hcpcs_code"),
        Column("modifiers", Code(pad_to=2), numbered("hcpcs_modifier_", 5)),
        Column("rendering_npi", Id()),
        Column("billing_npi", Id()),
        Column("facility_npi", Id()),
        *PAYMENT,
        Column("charge_amount", Money(), is_lenient=True),
        Column("diagnosis_system", DIAGNOSIS_SYSTEM, "diagnosis_code_type"),
        Column("principal_diagnosis", DIAGNOSIS, "diagnosis_code_1"),
        Column("diagnoses", DIAGNOSIS, numbered("diagnosis_code_", 25)),
        Column("procedure_system", PROCEDURE_SYSTEM, "procedure_code_type"),
        Column("procedures", PROCEDURE, numbered("procedure_code_", 25)),
    ),
    key=("claim_id", "line_number"),
    group_key="claim_id",
    link="original_claim_id",
    void=("frequency", "8"),
    amount="paid_amount",
    required=True,
    references={"member_id": "eligibility"},
    second_id=("plan_member_id", ONE_MEMBER_ID),
    warnings={"ends before it starts": "to_date < from_date", "line without an amount": "paid_amount is null"},
)
ENROLMENT = Table(
    "eligibility",
    r".*eligibility.*",
    (
        *MEMBER,
        Column("sex", SEX, "gender"),
        Column("race", Text()),
        Column("birth_date", Date("birth")),
        Column("death_date", Date()),
        Column("death_flag", FLAG, is_lenient=True),
        Column("hospice_flag", FLAG, is_lenient=True),
        Column("from_date", Date("start"), "enrollment_start_date", required=True),
        Column("to_date", Date("end"), "enrollment_end_date", required=True, may_be_blank=True),
        Column("payer", Text()),
        Column("plan", Text()),
        Column("dual_status", Code(pad_to=2), "dual_status_code", is_lenient=True),
    ),
    group_key="member_id",
    warnings={"ends before it starts": "to_date < from_date", "death before birth": "death_date < birth_date"},
)
FILL = Table(
    "pharmacy_claim",
    r".*pharmacy.?claim.*",
    (
        *CLAIM,
        Column("filled_on", SERVICE_DATE, "dispensing_date", required=True),
        Column("ndc", Ndc(), "ndc_code", is_lenient=True),
        Column("quantity", Money(), is_lenient=True),
        Column("days_supply", Money(), is_lenient=True),
        Column("prescriber_npi", Id(), "prescribing_provider_npi", is_lenient=True),
        Column("pharmacy_npi", Id(), "dispensing_provider_npi", is_lenient=True),
        *PAYMENT,
    ),
    key=CLAIM_LINE.key,
    group_key=CLAIM_LINE.group_key,
    link=CLAIM_LINE.link,
    void=CLAIM_LINE.void,
    amount=CLAIM_LINE.amount,
    references=CLAIM_LINE.references,
    second_id=CLAIM_LINE.second_id,
    warnings={"line without an amount": "paid_amount is null"},
)

SOURCE = Source(
    "claims", (CLAIM_LINE, ENROLMENT, FILL), has_calendar=True, has_stays=True, run_out_days=60, has_resends=True
)
