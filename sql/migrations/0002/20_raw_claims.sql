-- More of a plan's columns, and its pharmacy claims. Rows that were loaded earlier have them empty.
alter table raw.medical_claim
add column line_date date,
add column allowed_amount numeric(14, 2),
add column charge_amount numeric(14, 2),
add column data_source text collate "C",
add column claim_status text collate "C", -- paid or denied
add column drg_type text collate "C", -- ms-drg or apr-drg
add column apr_drg text collate "C";

alter table raw.eligibility
add column data_source text collate "C",
add column payer text collate "C",
add column plan text collate "C",
add column dual_status text,
add column death_flag text, -- this and the next: yes or no
add column hospice_flag text,
add column attributes jsonb; -- the columns that a mapping passes through, less their blank cells

create table raw.pharmacy_claim (
    file_id integer not null,
    record integer not null,
    line_number integer,
    filled_on date,
    paid_date date,
    claim_id text collate "C",
    frequency text collate "C",
    original_claim_id text collate "C",
    claim_status text collate "C",
    data_source text collate "C",
    member_id text collate "C",
    plan_member_id text collate "C",
    prescriber_npi text collate "C",
    pharmacy_npi text collate "C",
    ndc text collate "C",
    quantity numeric(14, 2),
    days_supply numeric(14, 2),
    paid_amount numeric(14, 2),
    allowed_amount numeric(14, 2)
);
create index on raw.pharmacy_claim using brin (file_id) with (autosummarize = on);
