-- The page of one claim or member must not read all the others.
create index on core.claim (claim_id);
create index on core.claim (member_id) where member_id is not null;
create index on core.claim_line (member_id);
create index on core.drug_fill (member_id);
create index on core.drug_fill (claim_id);
create index on core.member_year (member_id);

-- One row for each member with a stay on the newest published date: their last. This and the next are laid out at each
-- publication, so that the call list need not read every stay and score.
create table scores.last_stay (
    source text not null,
    member_id text collate "C" not null,
    stay_id text collate "C" not null,
    admitted_at timestamp not null,
    discharged_on date not null,
    exclusion text,
    provider_id text,
    principal_diagnosis text,
    discharged_to text,
    primary key (source, member_id)
);

-- One row for each recent discharge, and each high or rising risk, of a living, enrolled member on that date.
create table scores.call_cause (
    source text not null,
    member_id text collate "C" not null,
    priority smallint not null, -- 1 a discharge, 3 a high risk, 4 a rising one; 2 is kept for follow-ups
    place double precision not null, -- the lowest comes first within its priority
    subject_id text collate "C" not null, -- the stay, or the scorer
    reasons text,
    remaining_risk double precision
);
