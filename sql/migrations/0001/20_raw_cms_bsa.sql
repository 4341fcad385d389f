-- The typed rows of cms_bsa: one row for each record of each file, superseded files included.
create table raw.bsa_claim (
    file_id integer not null,
    record integer not null,
    claim_id text collate "C",
    sex smallint,
    age_band smallint,
    base_drg smallint,
    procedure text,
    stay_band smallint,
    paid_amount numeric(14, 2),
    payment_quintile smallint
);
create index on raw.bsa_claim using brin (file_id) with (autosummarize = on);

create table raw.bsa_drg_name (
    file_id integer not null,
    record integer not null,
    base_drg smallint,
    description text
);
create index on raw.bsa_drg_name using brin (file_id) with (autosummarize = on);

create table raw.bsa_procedure_name (
    file_id integer not null,
    record integer not null,
    procedure text,
    description text
);
create index on raw.bsa_procedure_name using brin (file_id) with (autosummarize = on);
