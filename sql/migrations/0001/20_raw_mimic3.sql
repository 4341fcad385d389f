-- The typed rows of mimic3: one row for each record of each file, superseded files included.
create table raw.mimic3_patient (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    sex text,
    born_at timestamp
);
create index on raw.mimic3_patient using brin (file_id) with (autosummarize = on);

create table raw.mimic3_admission (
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
create index on raw.mimic3_admission using brin (file_id) with (autosummarize = on);

create table raw.mimic3_diagnosis (
    file_id integer not null,
    record integer not null,
    admission_id text collate "C",
    position integer,
    code text
);
create index on raw.mimic3_diagnosis using brin (file_id) with (autosummarize = on);

create table raw.mimic3_procedure (
    file_id integer not null,
    record integer not null,
    admission_id text collate "C",
    position integer,
    code text
);
create index on raw.mimic3_procedure using brin (file_id) with (autosummarize = on);

create table raw.mimic3_drg (
    file_id integer not null,
    record integer not null,
    admission_id text collate "C",
    drg_type text,
    drg text
);
create index on raw.mimic3_drg using brin (file_id) with (autosummarize = on);

create table raw.mimic3_note (
    file_id integer not null,
    record integer not null,
    member_id text collate "C",
    admission_id text collate "C",
    note_id text collate "C",
    charted_on timestamp,
    charted_at timestamp,
    category text,
    is_error smallint,
    text text
);
create index on raw.mimic3_note using brin (file_id) with (autosummarize = on);
