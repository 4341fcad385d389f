-- One row for each state of each stay.
create table scores.stay (
    like scores.sheet_row,
    stay_id text collate "C" not null,
    member_id text collate "C" not null,
    admitted_at timestamp not null,
    discharged_at timestamp not null,
    admissions integer not null,
    exclusion text,
    is_planned boolean not null,
    planned_rule text not null,
    return_stay_id text collate "C",
    days_to_return integer,
    returned boolean,
    readmitted boolean,
    primary key (series_id, slot)
);

-- One row for each score of each discharge.
create table scores.readmission (
    like scores.sheet_row,
    stay_id text collate "C" not null,
    member_id text collate "C" not null,
    plan_member_id text,
    discharged_at timestamp not null,
    days_to_return integer,
    score double precision not null,
    is_flagged boolean not null,
    reasons text,
    primary key (series_id, slot)
);
create index on scores.readmission (member_id);
