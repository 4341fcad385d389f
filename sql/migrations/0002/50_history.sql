-- The day whose enrolment decides who is on the lists.
alter table scores.publication add column enrolment_date date;
update scores.publication as publication set enrolment_date = draft.data_date
from scores.draft as draft
where publication.draft_id = draft.draft_id;

-- Of claims, only the top ranks are laid out.
delete from scores.current_rank
where rank > 5000 and series_id in (select distinct series_id from scores.claim);

-- Release 0.1 dropped these while it published, and an interrupted run left them out.
create index if not exists current_rank_rank_idx on scores.current_rank (rank);
create index if not exists current_rank_series_id_slot_idx on scores.current_rank (series_id, slot);

-- An edition is open, with no content, while shards write it. Two can end with the same rows.
alter table scores.edition
alter column content drop not null,
drop constraint edition_series_id_content_key,
add column slots integer, -- those of its series, when it was closed
add column listed_slots integer[]; -- those to lay out, in order of rank; then any with no score
create index on scores.edition (series_id, content);
create unique index on scores.edition (series_id) where content is null;

-- The edition from which the next is worked out.
alter table scores.series add column last_edition_id integer references scores.edition on delete set null;

-- One row for each source: what its series hold, once nothing is due.
create table scores.scoring (
    source text primary key,
    inputs text not null,
    models jsonb not null,
    bases jsonb not null, -- for each part, a digest of what all its members' rows depend on
    build_number bigint,
    as_of date not null,
    data_date date,
    enrolment_date date,
    draft_id integer references scores.draft -- null until it is finished
);

-- One row for each shard and each part of the scoring that some of its members still need.
create table scores.due (
    source text not null references scores.scoring on delete cascade,
    shard integer not null,
    part text not null,
    members text[], -- null for a source with no calendar, which is scored whole
    primary key (source, shard, part)
);
