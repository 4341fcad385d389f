-- Some condition codes excuse a claim from a rule.
alter table raw.medical_claim add column condition_codes text collate "C";
alter table core.claim add column condition_codes text;

-- A rule is now broken by a line, or by a whole claim.
alter table scores.claim_rule_hit
add column line_number integer,
add column amount numeric(14, 2),
add column reason text,
add column authority text,
add column effective_on date,
add column effective_until date;

-- One row for each thing found in a member's claims that a rule then weighs against the whole plan.
create table scores.rule_finding (
    like scores.sheet_row,
    member_id text collate "C" not null,
    rule text not null,
    finding jsonb not null,
    primary key (series_id, slot)
);

-- One row for each provider and claim type in the last edition of each series of claims.
create table scores.provider_total (
    series_id integer not null,
    provider_id text collate "C" not null,
    claim_type text not null,
    claims integer not null,
    flagged integer not null,
    paid_amount numeric not null,
    excess_amount numeric not null,
    primary key (series_id, provider_id, claim_type)
);

-- The last three list a claim's lines, if it has several, in the order that reporting.claim_line numbers them.
alter table scores.claim
add column likely_amount numeric(14, 2),
add column line_expected text,
add column line_excess text,
add column line_reasons text;

-- One row for each state of each flag that is large enough for the queue.
create table scores.claim_queue (
    like scores.sheet_row,
    service_date date,
    claim_key bigint not null,
    claim_version bigint not null,
    last_day date, -- after which it is too old to be worked
    claim_id text collate "C" not null,
    member_id text collate "C",
    provider_id text collate "C",
    care_setting text not null,
    paid_amount numeric(14, 2),
    amount_at_stake numeric(14, 2) not null,
    likely_amount numeric(14, 2) not null,
    reasons text not null,
    primary key (series_id, slot)
);

alter table scores.provider
add column specialty text,
add column reasons text,
add column amount_at_stake numeric(16, 2);

-- The last three say how a claim stood when it was decided.
alter table scores.review
add column amount numeric(14, 2),
add column claim_key bigint,
add column paid_amount numeric(14, 2),
add column excess_amount numeric(14, 2);

update scores.review as review
set
    claim_key = hashtextextended(claim.claim_id, hashtextextended(coalesce(claim.member_id, ''), 0)),
    paid_amount = claim.paid_amount,
    excess_amount = claim.excess_amount
from scores.claim as claim
where review.subject = 'claim' and (review.subject_id, review.claim_version) = (claim.claim_id, claim.claim_version);

-- One row for each claim that replaces or voids one with another id, with the first claim of its chain.
create table core.claim_chain (
    source text not null,
    claim_id text collate "C" not null,
    claim_key bigint not null,
    first_key bigint not null,
    first_id text collate "C" not null,
    member_id text collate "C", -- the first claim's
    linked_on date not null
);
create index on core.claim_chain (claim_key);
create index on core.claim_chain (first_key);
