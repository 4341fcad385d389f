-- One row for each claim on a page of the queue, with the totals of all that the filters let through.
with chosen as not materialized (
    select * from scores.open_flag
    where
        source = :source
        and (:kind is null or strpos('; ' || reasons, '; ' || :kind || ': ') > 0)
        and (:setting is null or care_setting = :setting)
        and (:provider is null or provider_id = :provider)
        and (:least is null or amount_at_stake >= :least)
),

total as materialized (select count(*) as matches, sum(amount_at_stake) as total_at_stake from chosen)

select
    chosen.*,
    queued.position,
    chosen.last_day - chosen.as_of as days_left,
    (select total.matches from total) as matches,
    (select total.total_at_stake from total) as total_at_stake
from scores.queue_position as queued
inner join chosen on queued.series_id = chosen.series_id and queued.slot = chosen.slot
order by queued.position
limit :rows offset cast(:page - 1 as bigint) * :rows;
