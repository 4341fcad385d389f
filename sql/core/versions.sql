-- Turns what files state into versions. Of two statements with one known date, the later own date wins, then
-- the later path. A statement that repeats the one before makes no version; a void ends one and makes none.
-- Most keys are stated once, and those need no sorting.
insert into :table (source, fingerprint, known_on, replaced_on, dated_on, file_id, :stored)
with stated as not materialized (
    select
        statement.*,
        :is_void as ends,
        hash_record_extended(row(:key), 0) as key_hash,
        coalesce(statement.delivered_on, statement.dated_on) as known_on,
        hash_record_extended(row(:reviewed), 0) as fingerprint,
        case when not :is_void then hash_record_extended(row(:content), 0) else 0 end as content
    from (:statements) as statement
),

repeated as (
    select key_hash from stated
    group by key_hash
    having count(*) > 1
),

last_of_day as (
    select distinct on (:key, known_on) * from stated
    where key_hash in (select repeated.key_hash from repeated) and exists (select 1 from repeated)
    order by :key asc, known_on asc, dated_on desc, precedence desc, fingerprint asc, content asc
),

compared as (
    select
        *,
        lag(content) over (partition by :key order by known_on) as earlier
    from last_of_day
),

changed as (
    select
        *,
        lead(known_on) over (partition by :key order by known_on) as replaced_on
    from compared
    where content is distinct from earlier
)

select :source, fingerprint, known_on, null as replaced_on, dated_on, file_id, :stored
from stated
where
    not ends and not exists (
        select 1 from repeated
        where repeated.key_hash = stated.key_hash
    )
union all
select :source, fingerprint, known_on, replaced_on, dated_on, file_id, :stored
from changed
where not ends;
