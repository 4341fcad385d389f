-- One row: the size of today's worklists, over all sources.
select
    cast(coalesce(sum(row_count) filter (where sheet = 'claim_anomaly'), 0) as bigint) as claims_scored,
    (
        select count(*) from reporting.claim_anomaly
        where is_flagged and decision is null
    ) as open_flags,
    (
        select count(*) from (
            select distinct source, member_id from reporting.member_risk
            where tier = 'high'
        ) as high
    ) as members_at_high_risk,
    cast(coalesce(sum(row_count) filter (where sheet = 'readmission'), 0) as bigint) as discharges_scored,
    (select count(*) from reporting.warning) as warnings
from scores.current;
