-- Salts the digests below, and seals the links and forms of the browser pages.
alter table ledger.installation
add column secret bytea not null default sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- One row for each id that is kept out of loads: a forgotten member's, or that of one of their claims.
create table ledger.forgotten (
    source text not null,
    kind text not null check (kind in ('member', 'claim')),
    digest bytea not null,
    primary key (source, kind, digest)
);

-- One row for each file of member-level rows that was written, and for each member who was erased.
create table ledger.audit (
    audit_id serial primary key,
    action text not null,
    subject text not null,
    source text,
    row_count bigint,
    path text,
    who text not null,
    recorded_at timestamptz not null default now()
);
