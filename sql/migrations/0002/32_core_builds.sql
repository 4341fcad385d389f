-- What a build leaves behind, so that the next one and the scoring after it cost what changed.

-- core.adjustment takes its place.
drop index raw.medical_claim_claim_id_original_claim_id_idx;

-- One row for each claim that is not simply paid once, with its member and any other claim that it names.
create table core.adjustment (
    source text not null,
    claim_id text collate "C" not null,
    member_id text collate "C",
    original_claim_id text collate "C",
    -- It has a reversal or a move to another kind of hospital, which can bear on any claim of the member.
    binds_member boolean not null default false
);
create index on core.adjustment (claim_id);
create index on core.adjustment (original_claim_id);
create index on core.adjustment (member_id);

-- One row for each member who has had a row in core, with the days on which what is known of them changes.
create sequence core.build_number;
create table core.news (
    source text not null,
    member_id text collate "C" not null,
    build_number bigint not null, -- of the last build that changed their rows
    last_dated_on date not null,
    days datemultirange not null,
    primary key (source, member_id)
);

-- The days of all the members together.
alter table core.build drop column settled_on, add column news_days datemultirange not null default '{}';

-- One row for each change, on the day that it became known, to a count of claims or members by date.
create table core.daily_count (
    source text not null,
    measure text not null,
    day date not null,
    known_on date not null,
    change integer not null
);
create index on core.daily_count (source, measure);

-- One row for each shard of a first build that is under way.
create table core.build_shard (
    source text not null,
    shard integer not null,
    inputs text not null,
    linked_members text[] not null, -- those whose claims name each other's, who all belong to shard 0
    is_done boolean not null default false,
    primary key (source, shard)
);

-- One row for each group of counts that the last build, or a shard of it, left for the checks.
create table core.build_count (
    source text not null,
    kind text not null,
    counts jsonb not null
);
