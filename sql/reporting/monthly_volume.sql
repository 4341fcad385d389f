-- One row for each source and month of service. A low month lacks a quarter of its usual claims, beyond chance.
create or replace view reporting.monthly_volume as
select
    volume.source,
    volume.month,
    volume.claims,
    usual.claims as usual_claims,
    volume.is_complete,
    coalesce(
        volume.is_complete and volume.claims < least(0.75 * usual.claims, usual.claims - 3 * sqrt(usual.claims)), false
    ) as is_low
from scores.volume as volume
left join lateral (
    select percentile_disc(0.5) within group (order by earlier.claims) as claims
    from scores.volume as earlier
    where
        earlier.source = volume.source
        and earlier.month < volume.month
        and earlier.month >= volume.month - interval '12 months'
    having count(*) >= 3
) as usual on true;

select scores.describe(
    'reporting.monthly_volume', 'One row for each source and each of its last 60 months of service.',
    'source', 'The family of files.',
    'month', 'The month in which the service ended.',
    'claims', 'Live claims, as known on the first published date of the latest month.',
    'usual_claims', 'The median of the 12 months before; null with fewer than 3.',
    'is_complete', 'Whether the month and its run-out had passed by the data date.',
    'is_low', 'Whether a complete month has under 75% of its usual claims, by more than chance.'
);
