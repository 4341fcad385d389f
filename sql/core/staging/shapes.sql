-- The two shapes into which a layout stages its rows. A staging query leaves out the columns that its files lack.

-- One row for each line of a medical claim, and for each fill, as its file states it.
create temporary table line_shape (
    file_id integer,
    record integer, -- with file_id, identifies the row
    data_source text, -- the payer
    claim_id text,
    member_id text,
    line_number integer,
    frequency text, -- the UB-04 frequency code
    original_claim_id text,
    natural_key text, -- what a reversal under another id shares with its payment; by default the provider and date
    is_denied boolean, -- null where the file does not say
    claim_type text, -- inpatient, outpatient (any other facility bill), professional or pharmacy
    care_setting text, -- where the file says more than the bill type and codes do
    bill_type text, -- its first two digits
    from_date date, -- this and the next: the claim's; of an inpatient claim, admission and discharge
    to_date date,
    line_date date,
    paid_date date,
    paid_amount numeric, -- negative on a reversal
    allowed_amount numeric,
    charge_amount numeric,
    units numeric,
    days_supply numeric,
    service text, -- the HCPCS code, or a fill's NDC
    modifiers text,
    revenue_center text,
    place_of_service text,
    facility_npi text,
    billing_npi text,
    rendering_npi text,
    admit_type text,
    disposition text,
    condition_codes text,
    drg text,
    diagnosis_revision text, -- this and procedure_revision: 9 or 10
    principal_diagnosis text,
    diagnoses text, -- this and the other lists are separated by spaces
    procedure_revision text,
    procedures text
) on commit drop;

-- One row for each span of enrolment.
create temporary table span_shape (
    file_id integer,
    record integer,
    member_id text,
    plan_member_id text,
    data_source text,
    payer text,
    plan text,
    from_date date,
    to_date date, -- included; null while the span is open
    sex text, -- female or male
    race text,
    birth_date date,
    death_date date,
    is_dead boolean,
    in_hospice boolean,
    dual_status text,
    attributes jsonb
) on commit drop;
