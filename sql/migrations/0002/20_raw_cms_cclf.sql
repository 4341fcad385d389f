-- The typed rows of cms_cclf: one row for each record of each file, superseded files included.
create table raw.cclf_header (
    file_id integer not null,
    record integer not null,
    adjustment integer,
    paid_date date,
    from_date date,
    to_date date,
    record_length integer,
    claim_id text collate "C",
    mbi text collate "C",
    claim_type text collate "C",
    ccn text collate "C",
    billing_ccn text collate "C",
    facility_type text collate "C",
    classification text collate "C",
    frequency text collate "C",
    nonpayment_reason text collate "C",
    paid_amount numeric(14, 2),
    charge_amount numeric(14, 2),
    disposition text collate "C",
    admit_type text collate "C",
    drg text collate "C",
    principal_diagnosis text collate "C",
    revision text collate "C",
    facility_npi text collate "C",
    billing_npi text collate "C",
    attending_npi text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_header using brin (file_id) with (autosummarize = on);

create table raw.cclf_revenue_line (
    file_id integer not null,
    record integer not null,
    line_number integer,
    line_date date,
    revenue_date date,
    record_length integer,
    claim_id text collate "C",
    revenue_center text collate "C",
    service text collate "C",
    modifiers text collate "C",
    units numeric(14, 2),
    paid_amount numeric(14, 2),
    file_set text collate "C"
);
create index on raw.cclf_revenue_line using brin (file_id) with (autosummarize = on);

create table raw.cclf_procedure (
    file_id integer not null,
    record integer not null,
    sequence integer,
    record_length integer,
    claim_id text collate "C",
    code text collate "C",
    revision text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_procedure using brin (file_id) with (autosummarize = on);

create table raw.cclf_diagnosis (
    file_id integer not null,
    record integer not null,
    sequence integer,
    record_length integer,
    claim_id text collate "C",
    category text collate "C",
    code text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_diagnosis using brin (file_id) with (autosummarize = on);

create table raw.cclf_physician_line (
    file_id integer not null,
    record integer not null,
    adjustment integer,
    paid_date date,
    from_date date,
    to_date date,
    line_number integer,
    line_date date,
    record_length integer,
    claim_id text collate "C",
    mbi text collate "C",
    service text collate "C",
    control_number text collate "C",
    place_of_service text collate "C",
    paid_amount numeric(14, 2),
    allowed_amount numeric(14, 2),
    denial text collate "C",
    processing text collate "C",
    modifiers text collate "C",
    units numeric(14, 2),
    rendering_npi text collate "C",
    submitted_npi text collate "C",
    line_diagnosis text collate "C",
    diagnoses text collate "C",
    revision text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_physician_line using brin (file_id) with (autosummarize = on);

create table raw.cclf_equipment_line (
    file_id integer not null,
    record integer not null,
    adjustment integer,
    paid_date date,
    from_date date,
    to_date date,
    line_number integer,
    line_date date,
    record_length integer,
    claim_id text collate "C",
    mbi text collate "C",
    service text collate "C",
    control_number text collate "C",
    place_of_service text collate "C",
    paid_amount numeric(14, 2),
    allowed_amount numeric(14, 2),
    denial text collate "C",
    processing text collate "C",
    supplier_npi text collate "C",
    billing_npi text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_equipment_line using brin (file_id) with (autosummarize = on);

create table raw.cclf_fill (
    file_id integer not null,
    record integer not null,
    adjustment integer,
    paid_date date,
    filled_on date,
    record_length integer,
    claim_id text collate "C",
    mbi text collate "C",
    ndc text collate "C",
    units numeric(14, 2),
    days_supply numeric(14, 2),
    paid_amount numeric(14, 2),
    pharmacy_id_type text collate "C",
    pharmacy_id text collate "C",
    prescriber_id text collate "C",
    dispensing_status text collate "C",
    prescription text collate "C",
    fill_number text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_fill using brin (file_id) with (autosummarize = on);

create table raw.cclf_member (
    file_id integer not null,
    record integer not null,
    birth_date date,
    sex integer,
    race integer,
    death_date date,
    hospice_from date,
    hospice_to date,
    part_a_from date,
    part_b_from date,
    record_length integer,
    mbi text collate "C",
    dual_status text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_member using brin (file_id) with (autosummarize = on);

create table raw.cclf_crosswalk (
    file_id integer not null,
    record integer not null,
    obsolete_on date,
    record_length integer,
    mbi text collate "C",
    previous_mbi text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_crosswalk using brin (file_id) with (autosummarize = on);

create table raw.cclf_summary (
    file_id integer not null,
    record integer not null,
    records integer,
    record_length integer,
    file_type text collate "C",
    file_set text collate "C"
);
create index on raw.cclf_summary using brin (file_id) with (autosummarize = on);
