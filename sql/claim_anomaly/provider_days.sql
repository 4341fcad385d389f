-- One row for each provider's clinician who billed timed services since a date: their longest day, their days of more
-- than so many hours, and the dollars for the hours beyond. A unit counts for the least time that it may stand for.
with timed (service, minutes) as (
    values
    ('90832', 16), ('90833', 16), ('90834', 38), ('90836', 38), ('90837', 53), ('90838', 53), ('90846', 26),
    ('90847', 26), ('97110', 8), ('97112', 8), ('97116', 8), ('97140', 8), ('97153', 8), ('97530', 8), ('97535', 8),
    ('99291', 30), ('99292', 30)
),

day as (
    select
        claim.provider_id, line.clinician_id, sum(line.paid_amount) as paid,
        sum(timed.minutes * greatest(line.units, 1)) / 60 as hours
    from core.lines(:source, :as_of) as line
    inner join core.claims(:source, :as_of) as claim on line.claim_key = claim.claim_key
    inner join timed on line.service = timed.service
    where
        claim.claim_type = 'professional' and claim.provider_id is not null and line.clinician_id is not null
        and line.paid_amount > 0 and line.service_date > :since
    group by claim.provider_id, line.clinician_id, line.service_date
)

select
    provider_id,
    max(hours) as most_hours,
    count(*) filter (where hours > :hours) as long_days,
    sum(paid * greatest(1 - :hours / hours, 0)) as paid_beyond
from day
group by provider_id, clinician_id
order by provider_id, clinician_id;
