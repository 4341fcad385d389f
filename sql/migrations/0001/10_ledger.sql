-- One row for each version of each inbox file, or of each member of an archive.
create table ledger.file (
    file_id serial primary key,
    source text not null,
    path text collate "C" not null,
    part text collate "C" not null, -- the member of an archive, else empty
    raw_table text, -- null in a loaded file: the FULL marker
    delivered_on date, -- null for history
    stamp text, -- its size and time in the inbox; null once it is no longer what lies there
    reading text not null, -- a digest of the declaration by which it was read
    tolerance text not null, -- a digest of the limits and code by which it was judged
    content text, -- SHA-256 of its unpacked bytes
    status text not null check (
        status in ('loaded', 'blocked', 'skipped', 'ignored', 'superseded', 'withdrawn', 'removed')
    ),
    message text,
    rows_loaded bigint not null,
    rows_rejected bigint not null,
    rows_skipped bigint not null,
    amount_loaded numeric(20, 2), -- null where its table has no dollars
    amount_rejected numeric(20, 2),
    recorded_at timestamptz not null default now()
);
create index on ledger.file (source, path);

-- One row for each rejected record: the quarantine. It holds patient values.
create table ledger.rejected_row (
    file_id integer not null,
    record integer not null,
    column_name text,
    cause text not null,
    unit text, -- the claim that the line belongs to
    link text, -- the claim that it replaces or voids
    amount numeric(14, 2),
    is_sibling boolean not null default false, -- sound itself, and rejected with another line of its claim
    cells text, -- the declared cells as JSON; null where a name or an address could have slipped into one
    primary key (file_id, record)
);
