-- One row: a source's flags, the dollars at stake in its queue, and those confirmed and recovered.
select flags.*, queue.*, recovery.*
from (
    select count(*) as flagged, count(decision) as decided from reporting.claim_anomaly
    where source = :source and is_flagged
) as flags
cross join (
    select count(*) as queued, coalesce(sum(amount_at_stake), 0) as at_stake from reporting.claim_queue
    where source = :source
) as queue
cross join (
    select coalesce(sum(identified_amount), 0) as identified, coalesce(sum(recovered_amount), 0) as recovered
    from reporting.recovery
    where source = :source
) as recovery;
