-- The tables of the claim rules: one row for each record of each file.
create table raw.ncci_pair (
    file_id integer not null,
    record integer not null,
    effective_on date,
    deleted_on date,
    biller text,
    column_1 text,
    column_2 text,
    modifier_indicator text
);

create table raw.unit_limit (
    file_id integer not null,
    record integer not null,
    most_units integer,
    biller text,
    service text,
    indicator text
);

create table raw.add_on_code (
    file_id integer not null,
    record integer not null,
    effective_day integer, -- this and the next: a year and the number of a day in it, as in 2024001
    deleted_day integer,
    edit_type text,
    add_on text,
    primary_service text
);

create table raw.excluded_provider (
    file_id integer not null,
    record integer not null,
    excluded_on date,
    reinstated_on date,
    waived_on date,
    npi text,
    authority text
);

create table raw.provider_specialty (
    file_id integer not null,
    record integer not null,
    provider_id text,
    specialty text
);
