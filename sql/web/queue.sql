-- One row for each claim on a page of the queue, with the totals of all that the filters let through.
select
    *,
    count(*) over () as matches,
    sum(amount_at_stake) over () as total_at_stake
from reporting.claim_queue
where
    source = :source
    and (:kind is null or strpos('; ' || reasons, '; ' || :kind || ': ') > 0)
    and (:setting is null or care_setting = :setting)
    and (:provider is null or provider_id = :provider)
    and (:least is null or amount_at_stake >= :least)
order by position
limit :rows offset cast(:page - 1 as bigint) * :rows;
