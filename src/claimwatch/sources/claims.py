"""A plan's own claims and enrolment, in the Tuva Project's input layout."""

from claimwatch.sources.declaration import Code, Column, Date, Id, Integer, Money, Source, Table, Text, choice, numbered

SERVICE_DATE = Date(is_service=True)
MEMBER = (
    Column("member_id", Id(), "person_id", required=True, otherwise="member_id"),
    Column("plan_member_id", Id(), "member_id"),
)

CLAIM_LINE = Table(
    "plan_claim_line",
    r".*medical.?claim.*",
    (
        Column("claim_id", Id(), required=True),
        Column("line_number", Integer(), "claim_line_number", required=True),
        Column("claim_type", choice("institutional professional dental vision undetermined")),
        Column("frequency", Code(), "claim_frequency_code"),
        Column("original_claim_id", Id()),
        *MEMBER,
        Column("from_date", SERVICE_DATE, "claim_start_date", required=True),
        Column("to_date", SERVICE_DATE, "claim_end_date", required=True, may_be_blank=True),
        Column("admission_date", SERVICE_DATE),
        Column("discharge_date", SERVICE_DATE),
        Column("paid_date", Date()),
        Column("admit_type", Code(), "admit_type_code"),
        Column("disposition", Code(pad_to=2), "discharge_disposition_code"),
        Column("place_of_service", Code(pad_to=2), "place_of_service_code"),
        Column("bill_type", Code(), "bill_type_code"),
        Column("drg", Code(pad_to=3), "drg_code"),
        Column("revenue_center", Code(pad_to=4), "revenue_center_code"),
        Column("units", Money(), "service_unit_quantity"),
        Column("service", Code(pad_to=5), "hcpcs_code"),
        Column("modifiers", Code(), numbered("hcpcs_modifier_", 5)),
        Column("rendering_npi", Id()),
        Column("billing_npi", Id()),
        Column("facility_npi", Id()),
        Column("paid_amount", Money(), required=True, may_be_blank=True),
        Column("diagnosis_system", choice("icd-9-cm icd-10-cm"), "diagnosis_code_type"),
        Column("principal_diagnosis", Code(), "diagnosis_code_1"),
        Column("diagnoses", Code(), numbered("diagnosis_code_", 25)),
        Column("procedure_system", choice("icd-9-pcs icd-9-cm icd-10-pcs"), "procedure_code_type"),
        Column("procedures", Code(), numbered("procedure_code_", 25)),
    ),
    key=("claim_id", "line_number"),
    unit="claim_id",
    required=True,
    references={"member_id": "plan_enrolment"},
    oddities={"ends before it starts": "to_date < from_date"},
)
ENROLMENT = Table(
    "plan_enrolment",
    r".*eligibility.*",
    (
        *MEMBER,
        Column("sex", Text(), "gender"),
        Column("race", Text()),
        Column("birth_date", Date()),
        Column("death_date", Date()),
        Column("from_date", Date(), "enrollment_start_date", required=True),
        Column("to_date", Date(), "enrollment_end_date", required=True, may_be_blank=True),
    ),
    unit="member_id",
    oddities={"ends before it starts": "to_date < from_date", "death before birth": "death_date < birth_date"},
)

SOURCE = Source("claims", (CLAIM_LINE, ENROLMENT), has_calendar=True, has_stays=True, run_out_days=60)
