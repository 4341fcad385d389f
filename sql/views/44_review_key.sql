-- Ties an exported row to its id, its claim's version and the decision that it showed, in three parts. So an import
-- can tell an id that a spreadsheet changed, a claim replaced since, and a row that nobody edited.
create or replace function scores.review_key(subject_id text, claim_version bigint, decision text, note text)
returns text language sql immutable parallel safe as $$
    select 'k' || to_hex(hashtext(subject_id)) || '-' || to_hex(claim_version)
        || '-' || to_hex(hashtext(coalesce(decision, '') || '/' || coalesce(note, '')))
$$;

-- The number of the last decision that has been recorded. A query of many rows should ask for it once.
create or replace function scores.last_review() returns integer language sql stable parallel safe as $$
    select coalesce(max(review_id), 0) from scores.review
$$;

-- That key, and that number after it.
create or replace function scores.export_key(
    subject_id text, claim_version bigint, decision text, note text, last_review integer default scores.last_review()
) returns text language sql immutable parallel safe as $$
    select scores.review_key(subject_id, claim_version, decision, note) || '-' || cast(last_review as text)
$$;
