-- Reason: During a stay: line {line_number} is {care} on a day that the member spent in hospital, on claim
--   {related_claim_id}
-- Authority: The plan's own claims
-- Chance: 0.6
-- One row for each paid line, dated after an admission and before its discharge, of care that an inpatient does not
-- get apart: an office or home visit, or a bill for outpatient, emergency, home health or nursing facility care.
-- Doctors' hospital services and ambulances are billed apart, and rightly.
with stay as (
    select claim_id, member_id, from_date, to_date from checked_claim
    where is_admission and to_date > from_date + 1
)

select
    line.claim_key, line.claim_id, line.member_id, line.line_number, line.paid_amount as amount,
    min(stay.claim_id) as related_claim_id,
    case when line.claim_type = 'professional' then 'an office or home visit' else line.care_setting || ' care' end
        as care
from checked_line as line
inner join stay
    on line.member_id = stay.member_id and line.service_date > stay.from_date and line.service_date < stay.to_date
where
    line.paid_amount > 0
    and case
        when line.claim_type = 'professional'
            then line.service between '99201' and '99215' or line.service between '99341' and '99350'
        else
            line.care_setting in ('outpatient', 'emergency', 'home health', 'nursing facility')
            and coalesce(line.revenue_center, '') not like '054_' and coalesce(line.service, '') not like 'A0%'
    end
group by
    line.claim_key, line.claim_id, line.member_id, line.line_number, line.service, line.paid_amount, line.claim_type,
    line.care_setting;
