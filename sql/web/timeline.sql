-- One row for each of a member's live claims and fills, newest first.
select
    service_date, service_end_date, care_setting, claim_id, claim_key, provider_id, paid_amount, is_denied,
    coalesce(principal_diagnosis_description, principal_diagnosis) as what
from reporting.claim
where source = :source and member_id = :member_id
union all
select filled_on, filled_on as service_end_date, 'pharmacy', null, null, null, cost, false, 'NDC ' || ndc
from scores.newest_fill
where source = :source and member_id = :member_id
order by service_date desc nulls last, claim_id asc, what asc
limit :rows offset :skipped;
