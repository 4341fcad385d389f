-- One row for each state of each member's HCC score.
create table scores.member_hcc (
    like scores.sheet_row,
    scored_through date not null,
    score double precision,
    months_enrolled smallint not null,
    member_id text collate "C" not null,
    plan_member_id text,
    model text not null,
    conditions text,
    not_yet_coded text,
    primary key (series_id, slot)
);

-- It gains a column, which replacing it cannot add.
drop function if exists core.member_versions;
