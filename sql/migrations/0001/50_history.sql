-- History stores changes. A series is one sheet of one source under one model; an edition is a state of a
-- series; a row belongs to the editions from added_in up to, but not including, removed_in.
create table scores.series (
    series_id serial primary key,
    source text not null,
    sheet text not null,
    model_id text references models.model,
    slots integer not null default 0, -- rows ever added; a row's slot is its number in the series
    unique (source, sheet, model_id)
);

create table scores.edition (
    edition_id serial primary key,
    series_id integer not null references scores.series,
    content text not null, -- a digest of its rows
    row_count integer not null,
    ranked_count integer not null default 0,
    unique (series_id, content)
);

-- One row for each 256 slots of a ranked edition: four bytes a rank, as every night moves most ranks.
create table scores.rank_block (
    edition_id integer not null references scores.edition,
    block integer not null,
    ranks integer[] not null,
    primary key (edition_id, block)
);

-- One row for each row of the ranked editions in the current views, so that an index serves the top of each.
create table scores.current_rank (
    series_id integer not null,
    slot integer not null,
    rank integer
);
create index on scores.current_rank (rank);
create index on scores.current_rank (series_id, slot);

-- One row for each set of inputs that was scored. Readers see a draft only once it is published.
create table scores.draft (
    draft_id serial primary key,
    source text not null,
    inputs text not null,
    file_ids integer[] not null,
    data_date date,
    edition_ids integer[] not null,
    notes jsonb not null, -- for each scorer, what a reader should know
    unique (source, inputs)
);

-- One row for each time that a date was published.
create table scores.publication (
    publication_id serial primary key,
    source text not null,
    as_of date not null,
    draft_id integer not null references scores.draft,
    is_superseded boolean not null default false,
    published_at timestamptz not null default now()
);
create unique index on scores.publication (source, as_of) where not is_superseded;

-- One row for each published edition of each publication.
create table scores.published_edition (
    publication_id integer not null references scores.publication,
    edition_id integer not null references scores.edition,
    primary key (publication_id, edition_id)
);
create index on scores.published_edition (edition_id);

-- The columns that every sheet's table starts with.
create table scores.sheet_row (
    fingerprint bigint not null,
    series_id integer not null,
    slot integer not null,
    added_in integer not null,
    removed_in integer
);
