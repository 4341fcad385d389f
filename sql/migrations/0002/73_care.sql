-- The settings that monthly_use and care_list need. A run records them.
alter table ledger.source_state
add column run_out_days integer not null default 60,
add column call_capacity integer not null default 100;

-- One row for each time that someone tried to reach a member, or assigned one. Rows are only ever added.
create table scores.contact (
    contact_id serial primary key,
    source text not null,
    member_id text collate "C" not null,
    outcome text check (outcome in ('reached', 'no answer', 'declined', 'opted out', 'reopened')), -- null: assigned
    assignee text, -- null leaves the assignee as it was, and empty text takes them off
    next_contact_on date,
    is_follow_up boolean not null default false, -- the date was chosen, so it holds whatever the member's risk by then
    note text,
    recorded_by text not null,
    recorded_at timestamptz not null default now(),
    as_of date not null, -- the date of the list that was worked
    last_admitted_at timestamp -- of the newest stay that was known then
);
create index on scores.contact (source, member_id);

-- Release 0.1 kept contacts as decisions, which never expired.
insert into scores.contact (
    source, member_id, outcome, next_contact_on, note, recorded_by, recorded_at, as_of, last_admitted_at
)
select
    source, coalesce(nullif(member_id, ''), subject_id), 'reached', as_of + 30, note, decided_by, decided_at, as_of,
    as_of - 1
from scores.review as review
where
    decision = 'contacted' and not is_superseded
    and (
        subject = 'member'
        or subject = 'stay' and not exists (
            select 1 from scores.review as whole
            where (whole.subject, whole.subject_id, whole.decided_at) = ('member', review.member_id, review.decided_at)
        )
    )
order by review_id;

-- A decision on a member can be about one of their risks alone.
alter table scores.review
add column scorer text not null default '',
add column origin text; -- a digest of the path of the file that it was imported from
drop index scores.review_source_subject_subject_id_claim_version_member_id_idx;
create unique index on scores.review (source, subject, subject_id, claim_version, member_id, scorer)
where not is_superseded;
