-- The typed rows of hhp: one row for each record of each file, superseded files included.
-- They are always read whole, so an index would only slow the load.
create table raw.hhp_member (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    age_band text,
    sex text
);

create table raw.hhp_claim (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    provider_id text collate "C",
    vendor text collate "C",
    pcp text collate "C",
    year text,
    specialty text,
    place text,
    pay_delay text,
    length_of_stay text,
    dsfs text,
    condition_group text,
    charlson text,
    procedure_group text,
    stay_suppressed smallint
);

create table raw.hhp_drug_count (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    year text,
    dsfs text,
    drug_count text
);

create table raw.hhp_lab_count (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    year text,
    dsfs text,
    lab_count text
);

create table raw.hhp_days (
    file_id integer not null,
    record integer not null,
    year smallint not null,
    member_id text collate "C",
    claims_truncated smallint,
    days smallint
);

create table raw.hhp_target (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    claims_truncated smallint
);
