-- One row for each provider, care setting, category of diagnosis, MCC tier and quarter, over the paid claims since a
-- date. Quarter 0 is the 91 days to the data date. has_mcc is blank unless the DRG is one of several tiers.
select
    claim.provider_id,
    claim.care_setting,
    left(claim.principal_diagnosis, case when starts_with(claim.principal_diagnosis, '9') then 5 else 6 end) as code,
    case when drg.description ~* ' with(out)? (cc|mcc)' then drg.description ~* ' with mcc' end as has_mcc,
    least((:data_date - claim.from_date) / 91, 4) as quarter,
    count(*) as rows,
    sum(claim.paid_amount) as paid,
    sum(claim.paid_amount * claim.paid_amount) as paid_squares
from core.claims(:source, :as_of) as claim
left join core.description as drg on (drg.source, drg.kind, drg.code) = (:source, 'drg', claim.drg)
where claim.provider_id is not null and claim.paid_amount > 0 and claim.from_date > :since
group by 1, 2, 3, 4, 5
order by 1, 2, 3, 4, 5;
