-- One row for each live claim, on the source's newest published date.
create or replace view reporting.claim as
select
    claim.source,
    claim.claim_id,
    claim.member_id,
    claim.provider_id,
    claim.care_setting,
    claim.from_date as service_date,
    claim.to_date as service_end_date,
    claim.paid_amount,
    claim.allowed_amount,
    claim.charge_amount,
    nullif(split_part(claim.principal_diagnosis, ':', 2), '') as principal_diagnosis,
    diagnosis.description as principal_diagnosis_description,
    claim.drg,
    drg.description as drg_description,
    nullif(split_part(claim.principal_diagnosis, ':', 1), '') as icd_revision,
    replace(replace(claim.diagnoses, '10:', ''), '9:', '') as diagnoses,
    replace(replace(claim.procedures, '10:', ''), '9:', '') as procedures,
    claim.admission_type,
    claim.discharged_to,
    claim.is_denied,
    claim.is_late_charge,
    claim.data_source,
    claim.claim_key,
    claim.fingerprint as claim_version,
    claim.as_of
from scores.newest_claim as claim
left join core.description as diagnosis
    on (diagnosis.source, diagnosis.kind, diagnosis.code) = (claim.source, 'diagnosis', claim.principal_diagnosis)
left join core.description as drg on (drg.source, drg.kind, drg.code) = (claim.source, 'drg', claim.drg);

select scores.describe(
    'reporting.claim', 'One row for each live medical claim, after replacements, voids and reversals.',
    'source', 'The family of files that the claim came from.',
    'claim_id', 'The claim''s id in its source. Two members, or two payers, can share one.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'provider_id', 'The facility or biller.',
    'care_setting',
    'Acute inpatient, inpatient rehabilitation, inpatient psychiatric, long-term care hospital, nursing facility, '
    'hospice, home health, emergency, outpatient, professional or equipment.',
    'service_date', 'The first day of service, or of an admission.',
    'service_end_date', 'The last day of service, or the day of discharge.',
    'paid_amount', 'What was paid, in dollars, net of refunds.',
    'allowed_amount', 'What the payer allowed, where the files say.',
    'charge_amount', 'What the provider charged, where the files say.',
    'principal_diagnosis', 'Its ICD code, without the dot.',
    'principal_diagnosis_description', 'That code in words.',
    'drg', 'The MS-DRG as three digits, or an APR-DRG such as APR560-1. In cms_bsa, its own base DRG.',
    'drg_description', 'The title of an MS-DRG.',
    'icd_revision', '9 or 10, for the principal diagnosis.',
    'diagnoses', 'All its diagnosis codes, separated by spaces.',
    'procedures', 'All its ICD procedure codes, separated by spaces.',
    'admission_type', 'Emergency, urgent, elective, observation, newborn or other.',
    'discharged_to', 'The discharge status in words.',
    'is_denied', 'Whether it was denied, and so pays nothing and counts as no use of care.',
    'is_late_charge', 'Whether it only adds charges to a visit that another claim billed.',
    'data_source', 'The payer, where the files name one.',
    'claim_key', 'Identifies the claim within its source. Join claim_line and claim_anomaly on source and this.',
    'claim_version', 'A number that changes whenever the claim''s payment, dates or codes do.',
    'as_of', 'The date of the run.'
);
