-- One row: a source's flagged claims, all its claims, and the flagged ones among those planted.
select
    count(*) filter (where is_flagged) as flagged,
    count(*) as claims,
    count(*) filter (where is_flagged and claim_id = any(cast(:planted as text[]))) as caught
from reporting.claim_anomaly
where source = :source;
