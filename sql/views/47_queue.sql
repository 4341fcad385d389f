-- One row for each open flag that has enough at stake and is not too old, in no order. Totals are quickest from here.
create or replace view scores.open_flag as
select
    queue.source, queue.as_of, flag.*,
    coalesce(cast(queue.weights -> split_part(flag.reasons, ':', 1) as numeric), 1) as weight
from scores.queue_order as queue
inner join scores.claim_queue as flag
    on queue.series_id = flag.series_id and scores.is_in(queue.edition_id, flag.added_in, flag.removed_in)
where
    (flag.last_day < queue.as_of) is not true
    and not exists (
        select 1 from scores.decision as decision
        where
            (decision.source, decision.subject, decision.subject_id, decision.claim_version)
            = (queue.source, 'claim', flag.claim_id, flag.claim_version)
    );

-- One row for each of those, in order. Only slots are sorted, so a query for the top of the queue reads no other flag.
create or replace view scores.queue_position as
select queue.series_id, queued.slot, queued.position
from scores.queue_order as queue
cross join
    lateral ( -- noqa: ST05
        select listed.slot, row_number() over (order by listed.place) as position
        from unnest(queue.slots) with ordinality as listed (slot, place)
        where
            listed.slot not in (
                select flag.slot
                from scores.decision as decision
                inner join scores.claim_queue as flag
                    on (decision.subject_id, decision.claim_version) = (flag.claim_id, flag.claim_version)
                where (decision.source, decision.subject, flag.series_id) = (queue.source, 'claim', queue.series_id)
            )
    ) as queued
order by queued.position;
