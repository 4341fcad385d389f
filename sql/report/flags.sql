-- One row: a source's flags, and the dollars at stake in the open ones.
select
    count(*) as flagged,
    count(decision) as decided,
    coalesce(sum(excess_amount) filter (where decision is null), 0) as at_stake
from reporting.claim_anomaly
where source = :source and is_flagged;
