-- One row: what the queue can be filtered by.
with kinds as (
    select distinct flag.care_setting, split_part(flag.reasons, ': ', 1) as kind
    from scores.current as edition
    inner join scores.claim_queue as flag
        on edition.series_id = flag.series_id and scores.is_in(edition.edition_id, flag.added_in, flag.removed_in)
    where edition.source = :source
)

select
    coalesce(array_agg(distinct kind), '{}') as kinds,
    coalesce(array_agg(distinct care_setting), '{}') as settings
from kinds;
