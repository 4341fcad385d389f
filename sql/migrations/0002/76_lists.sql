-- One row for each source: the order of its queue on the newest published date, decided flags included.
create table scores.queue_order (
    source text primary key,
    as_of date not null,
    series_id integer not null,
    edition_id integer not null,
    slots integer[] not null, -- of scores.claim_queue
    weights jsonb not null -- by kind of flag
);
alter table scores.queue_order alter column slots set storage external;

-- The top of a list, or one member's rows, must not read all the others.
create index on scores.claim_queue (claim_id);
create index on scores.call_cause (source, priority, place, member_id);
create index on scores.call_cause (member_id);
create index on core.member (plan_member_id);
create index on scores.review (subject_id);
