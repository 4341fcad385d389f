-- One row for each score of each member. A member with too little history has a row and no score.
create table scores.member (
    like scores.sheet_row,
    scored_through date,
    score double precision,
    score_change double precision,
    admission_probability double precision,
    member_id text collate "C" not null,
    plan_member_id text,
    reasons text,
    primary key (series_id, slot)
);
create index on scores.member (member_id);
