-- The typed rows of mimic4: one row for each record of each file, superseded files included.
create table raw.mimic4_patient (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    sex text,
    anchor_age smallint,
    anchor_year smallint
);
create index on raw.mimic4_patient using brin (file_id) with (autosummarize = on);

create table raw.mimic4_admission (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    admission_id text collate "C",
    admitted_at timestamp,
    discharged_at timestamp,
    died_at timestamp,
    admission_type text,
    discharge_location text,
    race text,
    emergency_room_at timestamp,
    expired smallint
);
create index on raw.mimic4_admission using brin (file_id) with (autosummarize = on);

create table raw.mimic4_diagnosis (
    file_id integer not null,
    record integer not null,
    admission_id text collate "C",
    position integer,
    code text,
    icd_version smallint
);
create index on raw.mimic4_diagnosis using brin (file_id) with (autosummarize = on);

create table raw.mimic4_procedure (
    file_id integer not null,
    record integer not null,
    admission_id text collate "C",
    position integer,
    code text,
    icd_version smallint
);
create index on raw.mimic4_procedure using brin (file_id) with (autosummarize = on);

create table raw.mimic4_drg (
    file_id integer not null,
    record integer not null,
    admission_id text collate "C",
    drg_type text,
    drg text
);
create index on raw.mimic4_drg using brin (file_id) with (autosummarize = on);

create table raw.mimic4_note (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    admission_id text collate "C",
    note_id text collate "C",
    charted_at timestamp,
    stored_at timestamp,
    text text
);
create index on raw.mimic4_note using brin (file_id) with (autosummarize = on);
