-- One statement for each claim and day with news of it, voids included.
select
    file_id, delivered_on, 0 as precedence, dated_on, action = 'void' as is_void,
    claim_id, member_id, provider_id, claim_type, from_date, to_date, paid_amount, units, drg,
    principal_diagnosis, diagnoses, procedures, services, modifiers, is_emergency, admission_type, discharged_to,
    case claim_type when 'inpatient' then 'acute inpatient' else claim_type end as care_setting
from statement;
