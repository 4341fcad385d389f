-- One row for each decision ever recorded. It names its subject, never a score, so no run can disturb it.
create table scores.review (
    review_id serial primary key,
    source text not null,
    subject text not null check (subject in ('claim', 'provider', 'member', 'stay')),
    subject_id text collate "C" not null,
    claim_version bigint not null, -- the fingerprint of the claim as it was reviewed; 0 for other subjects
    decision text not null check (decision in ('confirmed', 'dismissed', 'contacted', 'reopened')),
    decided_by text not null,
    decided_at timestamptz not null default now(),
    note text,
    as_of date not null, -- the date of the worklist that was reviewed
    was_flagged boolean not null, -- this and the next two: how a claim stood then, for hit rates
    rules text[] not null,
    reasons text[] not null,
    is_superseded boolean not null default false
);
create unique index on scores.review (source, subject, subject_id, claim_version) where not is_superseded;
