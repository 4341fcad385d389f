-- Core holds every source in one shape, as versions. A version is in force from known_on until the day
-- before replaced_on. dated_on is the day on which the row dates itself. Core can be rebuilt from raw.

-- One row for each source: what core was last built from.
create table core.build (
    source text primary key,
    recipe text not null,
    file_ids integer[] not null,
    settled_on date -- from this day on, a later as-of date sees nothing more
);

-- One row for each version of each claim. An inpatient claim is an admission, MIMIC's included.
-- Code lists are separated by spaces. An ICD code starts with its revision, as in 9:41001 or 10:I214.
create table core.claim (
    source text not null,
    fingerprint bigint not null,
    known_on date not null,
    replaced_on date,
    dated_on date not null,
    file_id integer not null,
    from_date date,
    to_date date,
    claim_id text collate "C" not null,
    member_id text collate "C",
    provider_id text collate "C",
    claim_type text not null, -- inpatient, outpatient or professional
    paid_amount numeric(14, 2),
    units real,
    drg text,
    principal_diagnosis text,
    diagnoses text,
    procedures text, -- ICD procedures; in BSA, the two-digit group
    services text, -- HCPCS codes
    modifiers text,
    is_emergency boolean, -- came through an emergency department; null where only the services tell
    admitted_at timestamp, -- only where the source has times of day
    discharged_at timestamp,
    died_at timestamp,
    admission_type text, -- emergency, urgent, elective, observation, newborn or other
    -- home, home health, nursing facility, rehabilitation, long-term care, psychiatric, transfer, hospice,
    -- against advice, died or other; on an interim bill, still in hospital
    discharged_to text,
    sex text, -- this and the rest: only BSA, which has no members or dates
    age_band smallint,
    stay_band smallint,
    payment_quintile smallint
) partition by list (source);
create table core.claim_bsa partition of core.claim for values in ('cms_bsa');
create table core.claim_synpuf partition of core.claim for values in ('cms_synpuf');
create table core.claim_plan partition of core.claim for values in ('claims');
create table core.claim_other partition of core.claim default;
create index on core.claim (known_on) where claim_type = 'inpatient';

-- One row for each version of each member.
create table core.member (
    source text not null,
    fingerprint bigint not null,
    known_on date not null,
    replaced_on date,
    dated_on date not null,
    file_id integer not null,
    member_id text collate "C" not null,
    plan_member_id text,
    sex text, -- female or male
    race text,
    birth_date date,
    death_date date,
    last_alive_on date, -- the death date, or its month's end where only the month is true
    enrolment datemultirange
);
create index on core.member (source, member_id);

-- One row for each version of each member's yearly summary, which describes the whole year.
create table core.member_year (
    source text not null,
    fingerprint bigint not null,
    known_on date not null,
    replaced_on date,
    dated_on date not null,
    file_id integer not null,
    member_id text collate "C" not null,
    year smallint not null,
    conditions text not null, -- chronic conditions in words, separated by |
    part_a_months smallint,
    part_b_months smallint,
    hmo_months smallint,
    part_d_months smallint,
    inpatient_paid numeric(14, 2),
    outpatient_paid numeric(14, 2),
    professional_paid numeric(14, 2)
);

-- One row for each version of each prescription fill.
create table core.drug_fill (
    source text not null,
    fingerprint bigint not null,
    known_on date not null,
    replaced_on date,
    dated_on date not null,
    file_id integer not null,
    filled_on date not null,
    fill_id text collate "C" not null,
    member_id text collate "C" not null,
    cost numeric(14, 2)
);
