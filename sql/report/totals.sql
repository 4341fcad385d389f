-- One row: the size of today's worklists, over all sources.
select
    cast(coalesce(sum(row_count) filter (where sheet = :of_claims), 0) as bigint) as claims_scored,
    (select count(*) from scores.open_flag) as flags_in_the_queue,
    cast(coalesce(sum(row_count) filter (where sheet = :of_stays), 0) as bigint) as discharges_scored,
    (select count(*) from reporting.care_list) as members_to_reach,
    (select count(*) from reporting.warning) as warnings
from scores.current;
