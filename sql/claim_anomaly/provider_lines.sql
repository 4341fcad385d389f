-- One row for each provider, care setting, service and use of modifiers 25 and 59, over the paid lines since a date.
-- A stay's lines are left out, as its payment is not theirs.
with line as (
    select
        claim.provider_id, claim.care_setting, line.service, line.modifiers,
        cast(line.paid_amount as float) as paid, greatest(cast(line.units as float), 1) as units
    from core.lines(:source, :as_of) as line
    inner join core.claims(:source, :as_of) as claim on line.claim_key = claim.claim_key
    where
        claim.provider_id is not null and claim.claim_type != 'inpatient'
        and line.service is not null and line.paid_amount > 0 and line.service_date > :since
)

select
    provider_id,
    care_setting,
    service,
    coalesce(modifiers like '%25%', false) as has_25,
    coalesce(modifiers ~ '59|X[EPSU]', false) as has_59,
    count(*) as rows,
    round(cast(sum(paid) as numeric), 2) as paid,
    round(cast(avg(ln(units)) as numeric), 6) as log_units,
    round(cast(avg(ln(paid / units)) as numeric), 6) as log_price
from line
group by 1, 2, 3, 4, 5
order by 1, 2, 3, 4, 5;
