-- One row: the last closed version of a series, if any, and whether another is open.
select
    last.edition_id, last.content, coalesce(last.row_count, 0) as row_count, coalesce(last.slots, 0) as slots,
    series.slots as slots_now,
    exists(select 1 from scores.edition as next where next.series_id = :series_id and next.content is null)
        as is_followed
from scores.series as series
left join scores.edition as last on series.last_edition_id = last.edition_id
where series.series_id = :series_id;
