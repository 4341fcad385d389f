-- The typed rows of the reference tables: one row for each record of each file, superseded files included.
create table raw.ccs_icd9 (
    file_id integer not null,
    record integer not null,
    kind text,
    code text,
    category text
);

create table raw.ccs_icd10 (
    file_id integer not null,
    record integer not null,
    kind text,
    code text,
    category text
);

create table raw.planned_icd9 (
    file_id integer not null,
    record integer not null,
    list text,
    code_type text,
    code text
);

create table raw.planned_icd10_category (
    file_id integer not null,
    record integer not null,
    list text,
    code text
);

create table raw.planned_icd10_code (
    file_id integer not null,
    record integer not null,
    list text,
    code text
);
