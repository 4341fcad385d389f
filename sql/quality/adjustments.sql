-- One row for each new delivery and each kind of claim in it that was read in a way that someone should know of.
with counted as (
    select stored.kind, counts.*
    from core.build_count as stored,
        jsonb_to_record(stored.counts) as counts (delivered_on date, check_name text, claims bigint)
    where stored.source = :source and stored.kind in ('sent', 'warning')
),

delivery as (
    select delivered_on, sum(claims) as claims from counted
    where kind = 'sent'
    group by delivered_on
)

select
    delivery.delivered_on, warning.check_name, cast(sum(warning.claims) as bigint) as observed,
    cast(delivery.claims as bigint) as rows_checked
from counted as warning
inner join delivery on coalesce(warning.delivered_on, 'infinity') = coalesce(delivery.delivered_on, 'infinity')
where warning.kind = 'warning'
group by delivery.delivered_on, warning.check_name, delivery.claims;
