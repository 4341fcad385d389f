-- The typed rows of claims: one row for each record of each file, superseded files included.
create table raw.medical_claim (
    file_id integer not null,
    record integer not null,
    line_number integer,
    from_date date,
    to_date date,
    admission_date date,
    discharge_date date,
    paid_date date,
    claim_id text collate "C",
    claim_type text collate "C",
    frequency text collate "C",
    original_claim_id text collate "C",
    member_id text collate "C",
    plan_member_id text collate "C",
    admit_type text collate "C",
    disposition text collate "C",
    place_of_service text collate "C",
    bill_type text collate "C",
    drg text collate "C",
    revenue_center text collate "C",
    units numeric(14, 2),
    service text collate "C",
    modifiers text collate "C",
    rendering_npi text collate "C",
    billing_npi text collate "C",
    facility_npi text collate "C",
    paid_amount numeric(14, 2),
    diagnosis_system text collate "C",
    principal_diagnosis text collate "C",
    diagnoses text collate "C",
    procedure_system text collate "C",
    procedures text collate "C"
);
create index on raw.medical_claim using brin (file_id) with (autosummarize = on);
create index on raw.medical_claim (claim_id, original_claim_id) where original_claim_id != claim_id;

create table raw.eligibility (
    file_id integer not null,
    record integer not null,
    birth_date date,
    death_date date,
    from_date date,
    to_date date,
    member_id text collate "C",
    plan_member_id text collate "C",
    sex text,
    race text
);
create index on raw.eligibility using brin (file_id) with (autosummarize = on);
