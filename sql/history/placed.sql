-- One row for each score that a version adds, in order of rank, with the slot of the row that ranks next, or -1.
select
    added.slot,
    coalesce(case when :first_slot > 0 then (
        select next.slot from :table as next
        where
            next.series_id = :series_id and next.removed_in is null
            and (-next.score, :next_key) > (-added.score, :added_key) and -next.score is not null
        order by -next.score, :next_key
        limit 1
    ) end, -1) as next_slot
from (
    select slot, score, :key from (:changes) as changes -- noqa: AL05
    where change = 1 and score is not null
    offset 0 -- noqa: AM09
) as added
order by -added.score, :added_key;
