-- Turns what files state into versions. Of two statements with one known date, the later own date wins, then
-- the later path. A statement that repeats the one before makes no version; a void ends one and makes none.
insert into :table (source, fingerprint, known_on, replaced_on, dated_on, file_id, :content)
with stated as (
    select
        statement.*,
        coalesce(statement.delivered_on, statement.dated_on) as known_on,
        case when not :is_void then hash_record_extended(row(:content), 0) else 0 end as fingerprint
    from (:statements) as statement
),

last_of_day as (
    select distinct on (:key, known_on) * from stated
    order by :key asc, known_on asc, dated_on desc, precedence desc, fingerprint asc
),

compared as (
    select
        *,
        lag(fingerprint) over (partition by :key order by known_on) as earlier
    from last_of_day
),

changed as (
    select
        *,
        lead(known_on) over (partition by :key order by known_on) as replaced_on
    from compared
    where fingerprint is distinct from earlier
)

select
    :source,
    fingerprint,
    known_on,
    replaced_on,
    dated_on,
    file_id,
    :content
from changed
where fingerprint != 0;
