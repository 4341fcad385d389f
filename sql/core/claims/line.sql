-- One row for each line of a plan's medical claims. A bill type is two digits and a frequency code, after any zero.
-- Without one, a facility's claim with an admission date is inpatient.
select
    line.file_id, line.record, line.data_source, line.claim_id, line.member_id, line.line_number,
    line.original_claim_id, line.line_date, line.paid_date, line.paid_amount, line.allowed_amount, line.charge_amount,
    line.units, line.service, line.modifiers, line.revenue_center, line.place_of_service, line.facility_npi,
    line.billing_npi, line.rendering_npi, line.admit_type, line.principal_diagnosis, line.diagnoses, line.procedures,
    line.condition_codes,
    right(coalesce(line.frequency, nullif(substr(bill.code, 3), '')), 1) as frequency,
    line.claim_status = 'denied' as is_denied,
    case
        when form.is_inpatient then 'inpatient'
        when form.is_institutional then 'outpatient'
        else 'professional'
    end as claim_type,
    left(bill.code, 2) as bill_type,
    coalesce(case when form.is_inpatient then line.admission_date end, line.from_date) as from_date,
    case
        when form.is_inpatient then coalesce(line.discharge_date, line.to_date, line.from_date)
        when core.discharged_to(line.disposition) = 'died' and line.discharge_date >= line.from_date
            then line.discharge_date
        else coalesce(line.to_date, line.from_date)
    end as to_date,
    -- Bill types 112 and 113 are interim bills, whose status is 30.
    coalesce(line.disposition, case when bill.code in ('112', '113') then '30' end) as disposition,
    coalesce(core.drg(line.drg, line.drg_type), core.drg(line.apr_drg, 'apr-drg')) as drg,
    split_part(line.diagnosis_system, '-', 2) as diagnosis_revision,
    split_part(line.procedure_system, '-', 2) as procedure_revision
from raw.medical_claim as line
cross join lateral (select nullif(ltrim(line.bill_type, '0'), '') as code) as bill -- noqa: ST05
cross join lateral ( -- noqa: ST05
    select
        coalesce(
            starts_with(bill.code, '11'),
            line.admission_date is not null
            and coalesce(nullif(line.claim_type, 'undetermined') = 'institutional', ltrim(line.drg, '0') != '')
        ) as is_inpatient,
        coalesce(
            nullif(line.claim_type, 'undetermined') = 'institutional',
            coalesce(bill.code, line.revenue_center) is not null
        ) as is_institutional
) as form;
