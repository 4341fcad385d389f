-- The statements of medical claims, or of pharmacy claims, under core's names.
select
    file_id, delivered_on, case when is_void then 1 else 0 end as precedence, dated_on, is_void, sent_digest,
    claim_id, member_id, provider_id, claim_type, from_date, to_date, paid_amount, units, drg, principal_diagnosis,
    diagnoses, procedures, services, modifiers, is_emergency, admission_type, discharged_to, claim_key, data_source,
    care_setting, is_denied, is_late_charge, clinician_id, revenue_centers, allowed_amount, charge_amount, lines_digest,
    condition_codes
from statement
where is_void or (claim_type = 'pharmacy') = :of_fills;
