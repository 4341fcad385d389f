-- One row for each provider, care setting, service and use of modifiers 25 and 59, over the paid lines since a date.
-- A stay's lines are left out, as its payment is not theirs.
select
    provider_id,
    care_setting,
    service,
    coalesce(modifiers like '%25%', false) as has_25,
    coalesce(modifiers ~ '59|X[EPSU]', false) as has_59,
    count(*) as rows,
    sum(paid_amount) as paid,
    round(cast(avg(ln(cast(greatest(units, 1) as float))) as numeric), 6) as log_units,
    round(cast(avg(ln(cast(paid_amount as float) / cast(greatest(units, 1) as float))) as numeric), 6) as log_price
from core.claim_lines(:source, :as_of)
where
    provider_id is not null and service is not null and paid_amount > 0 and claim_type != 'inpatient'
    and service_date > :since
group by 1, 2, 3, 4, 5
order by 1, 2, 3, 4, 5;
