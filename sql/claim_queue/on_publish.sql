-- Puts the flags of the source's newest published date in order, less those that are too old.
delete from scores.queue_order
where source = :source;

insert into scores.queue_order
with learnt as materialized (
    select kind, weight from reporting.claim_queue_weight
    where source = :source and as_of = (select newest.as_of from scores.newest as newest where newest.source = :source)
)

select
    edition.source,
    edition.as_of,
    edition.series_id,
    edition.edition_id,
    (
        select
            coalesce(
                array_agg(
                    flag.slot
                    order by flag.likely_amount * coalesce(learnt.weight, 1) desc, flag.claim_id asc, flag.claim_key asc
                ),
                '{}'
            )
        from scores.claim_queue as flag
        left join learnt on learnt.kind = split_part(flag.reasons, ':', 1)
        where
            flag.series_id = edition.series_id and scores.is_in(edition.edition_id, flag.added_in, flag.removed_in)
            and (flag.last_day < edition.as_of) is not true
    ),
    (select coalesce(jsonb_object_agg(learnt.kind, learnt.weight), '{}') from learnt)
from scores.current as edition
where edition.source = :source and edition.sheet = 'claim_queue';

analyze (skip_locked) scores.queue_order; -- noqa: PRS
