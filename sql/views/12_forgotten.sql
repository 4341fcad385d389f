-- What is kept of a forgotten id.
create or replace function ledger.digest_of(id text, secret bytea) returns bytea
language sql stable strict parallel safe as $$
    select sha256(secret || convert_to(id, 'UTF8'))
$$;
