-- The typed rows of cms_synpuf: one row for each record of each file, superseded files included.
create table raw.synpuf_beneficiary (
    file_id integer not null,
    record integer not null,
    year smallint not null,
    member_id text collate "C",
    birth_date date,
    death_date date,
    sex smallint,
    race smallint,
    esrd text,
    part_a_months smallint,
    part_b_months smallint,
    hmo_months smallint,
    part_d_months smallint,
    sp_alzhdmta smallint,
    sp_chf smallint,
    sp_chrnkidn smallint,
    sp_cncr smallint,
    sp_copd smallint,
    sp_depressn smallint,
    sp_diabetes smallint,
    sp_ischmcht smallint,
    sp_osteoprs smallint,
    sp_ra_oa smallint,
    sp_strketia smallint,
    inpatient_paid numeric(14, 2),
    outpatient_paid numeric(14, 2),
    professional_paid numeric(14, 2)
);
create index on raw.synpuf_beneficiary using brin (file_id) with (autosummarize = on);

create table raw.synpuf_inpatient (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    claim_id text collate "C",
    segment smallint,
    provider_id text collate "C",
    paid_amount numeric(14, 2),
    principal_diagnosis text,
    diagnoses text,
    procedure text,
    from_date date,
    to_date date,
    drg text
);
create index on raw.synpuf_inpatient using brin (file_id) with (autosummarize = on);

create table raw.synpuf_outpatient (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    claim_id text collate "C",
    segment smallint,
    provider_id text collate "C",
    paid_amount numeric(14, 2),
    principal_diagnosis text,
    diagnoses text,
    procedure text,
    from_date date,
    to_date date,
    services text
);
create index on raw.synpuf_outpatient using brin (file_id) with (autosummarize = on);

create table raw.synpuf_carrier (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    claim_id text collate "C",
    from_date date,
    to_date date,
    provider_id text collate "C",
    paid_amount numeric(14, 2),
    principal_diagnosis text,
    diagnoses text,
    services text
);
create index on raw.synpuf_carrier using brin (file_id) with (autosummarize = on);

create table raw.synpuf_drug (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    fill_id text collate "C",
    filled_on date,
    cost numeric(14, 2)
);
create index on raw.synpuf_drug using brin (file_id) with (autosummarize = on);
