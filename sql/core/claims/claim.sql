-- One statement for each claim, delivery and frequency code, and a void for each claim that another replaces.
with line as (
    select distinct on (line.claim_id, file.delivered_on, line.frequency, line.line_number, line.paid_amount < 0)
        line.*, file.delivered_on, file.precedence
    from raw.medical_claim as line
    inner join ledger.live_file as file on line.file_id = file.file_id
    order by
        line.claim_id asc, file.delivered_on asc, line.frequency asc, line.line_number asc, line.paid_amount < 0 asc,
        line.paid_date desc, file.precedence desc
),

claim as (
    select
        claim_id, delivered_on, frequency,
        max(file_id) as file_id, max(precedence) as precedence, max(original_claim_id) as original_claim_id,
        max(member_id) as member_id, max(paid_date) as paid_date, sum(paid_amount) as paid_amount, sum(units) as units,
        min(coalesce(admission_date, from_date)) as from_date,
        max(coalesce(discharge_date, to_date, from_date)) as to_date,
        max(coalesce(facility_npi, billing_npi)) as facility, max(coalesce(billing_npi, rendering_npi)) as biller,
        case
            when bool_or(ltrim(bill_type, '0') like '11_') then 'inpatient'
            when bool_or(claim_type = 'institutional') then 'outpatient'
            else 'professional'
        end as claim_type,
        max(drg) as drg, max(admit_type) as admit_type, max(disposition) as disposition,
        case max(diagnosis_system) when 'icd-9-cm' then '9' else '10' end as revision,
        max(principal_diagnosis) as principal_diagnosis, max(diagnoses) as diagnoses, max(procedures) as procedures,
        string_agg(service, ' ' order by line_number) as services,
        string_agg(modifiers, ' ' order by line_number) as modifiers,
        bool_or(revenue_center like '045_' or place_of_service = '23') as is_emergency
    from line
    group by claim_id, delivered_on, frequency
)

select
    claim.file_id,
    claim.delivered_on,
    claim.precedence,
    coalesce(claim.paid_date, claim.to_date + :lag_days) as dated_on,
    named.claim_id != claim.claim_id or coalesce(claim.frequency, '') = '8' as is_void,
    named.claim_id,
    claim.member_id,
    case claim.claim_type when 'professional' then claim.biller else claim.facility end as provider_id,
    claim.claim_type,
    claim.from_date,
    claim.to_date,
    claim.paid_amount,
    claim.units,
    claim.drg,
    core.icd(claim.revision, claim.principal_diagnosis) as principal_diagnosis,
    core.icd(claim.revision, claim.diagnoses) as diagnoses,
    core.icd(claim.revision, claim.procedures) as procedures,
    claim.services,
    claim.modifiers,
    nullif(claim.is_emergency, false) as is_emergency,
    case claim.admit_type
        when '1' then 'emergency' when '2' then 'urgent' when '3' then 'elective' when '4' then 'newborn'
    end as admission_type,
    case claim.disposition
        when '01' then 'home' when '02' then 'transfer' when '03' then 'nursing facility'
        when '06' then 'home health' when '07' then 'against advice' when '20' then 'died'
    end as discharged_to
from claim
cross join lateral (
    select claim.claim_id
    union
    select claim.original_claim_id where claim.frequency in ('7', '8') and claim.original_claim_id is not null
) as named;
