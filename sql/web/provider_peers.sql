-- One row for each measure of a provider, beside the others of its specialty.
with measured as (
    select provider.provider_id = :provider_id as is_own, measure.*
    from reporting.provider_anomaly as provider
    cross join
        lateral (
            values
            (1, 'Claims', 'number', cast(provider.claims as double precision)),
            (2, 'Paid', 'dollars', provider.paid_amount),
            (3, 'Paid for a claim', 'dollars', provider.paid_amount / provider.claims),
            (4, 'Claims flagged', 'percent', cast(provider.flagged as double precision) / provider.claims),
            (5, 'Dollars at stake, of those paid', 'percent', provider.excess_amount / nullif(provider.paid_amount, 0))
        ) as measure (place, name, unit, value)
    where provider.source = :source and provider.specialty is not distinct from :specialty
)

select
    own.name, own.unit, own.value, count(peer.value) as peers,
    percentile_cont(array[0.1, 0.5, 0.9]) within group (order by peer.value) as deciles,
    avg(cast(peer.value < own.value as integer)) as share_below
from measured as own
left join measured as peer on own.place = peer.place and not peer.is_own
where own.is_own
group by own.place, own.name, own.unit, own.value
order by own.place;
