-- One row for each claim and day with news of it: its lines added up, in the words of core.claim.
-- An inpatient claim runs from admission to discharge. Without a code type, a code's shape or date tells its revision.
with line as (
    select
        counts_for, known_on, action, true as is_service, file_id, record, dated_on, :cells
    from (:line_query) as plain_line
    where
        not exists (
            select 1 from tangled
            where tangled.claim_id = plain_line.counts_for
        )
    union all
    select
        counts_for, untangled.turn_on, untangled.action, is_service, file_id, record, dated_on, :cells
    from untangled
    inner join turned_line using (file_id, record) -- noqa: ST07
    order by 1, 2, line_number, service, paid_amount, record -- noqa: AM06
),

claim as (
    select
        counts_for as claim_id,
        known_on,
        max(action) as action,
        max(file_id) as file_id,
        max(dated_on) as dated_on,
        max(member_id) as member_id,
        coalesce(
            bool_or(ltrim(bill_type, '0') like '11%'),
            bool_or(
                admission_date is not null
                and coalesce(nullif(claim_type, 'undetermined') = 'institutional', drg is not null)
            ),
            false
        ) as is_inpatient,
        coalesce(
            bool_or(nullif(claim_type, 'undetermined') = 'institutional'),
            count(coalesce(bill_type, revenue_center)) > 0
        ) as is_institutional,
        max(facility_npi) as facility_npi,
        max(billing_npi) as billing_npi,
        max(rendering_npi) as rendering_npi,
        min(from_date) as from_date,
        max(coalesce(to_date, from_date)) as to_date,
        min(admission_date) as admission_date,
        max(discharge_date) as discharge_date,
        sum(paid_amount) as paid_amount,
        sum(abs(units)) filter (where is_service) as units,
        max(drg) as drg,
        max(admit_type) as admit_type,
        -- A bill type that ends in 2 or 3 is an interim bill's, whose status is 30.
        coalesce(
            max(nullif(disposition, '30')), max(disposition), max('30') filter (where bill_type ~ '11[23]$')
        ) as disposition,
        max(diagnosis_system) as diagnosis_system,
        max(procedure_system) as procedure_system,
        split_part(string_agg(principal_diagnosis, ' '), ' ', 1) as principal_diagnosis,
        case
            when min(diagnoses) = max(diagnoses) then max(diagnoses) else core.once_each(string_agg(diagnoses, ' '))
        end as diagnoses,
        case
            when min(procedures) = max(procedures) then max(procedures) else core.once_each(string_agg(procedures, ' '))
        end as procedures,
        string_agg(service, ' ') filter (where is_service) as services,
        string_agg(modifiers, ' ') filter (where is_service) as modifiers,
        bool_or(revenue_center like '045_' or revenue_center = '0981' or place_of_service = '23') as is_emergency
    from line
    group by counts_for, known_on
),

revised as (
    select
        *,
        case
            when diagnosis_system is not null then split_part(diagnosis_system, '-', 2)
            when diagnoses ~ '(^| )[0-9]' then '9'
            when diagnoses ~ '(^| )[^EV]' or to_date >= date '2015-10-01' then '10'
            else '9'
        end as diagnosis_revision,
        case
            when procedure_system is not null then split_part(procedure_system, '-', 2)
            when length(split_part(procedures, ' ', 1)) = 7 then '10'
            else '9'
        end as procedure_revision
    from claim
)

select
    known_on as delivered_on,
    dated_on,
    file_id,
    action,
    claim_id,
    member_id,
    case
        when is_inpatient or is_institutional then coalesce(facility_npi, billing_npi, rendering_npi)
        else coalesce(billing_npi, rendering_npi, facility_npi)
    end as provider_id,
    case when is_inpatient then 'inpatient' when is_institutional then 'outpatient' else 'professional' end
        as claim_type,
    coalesce(case when is_inpatient then admission_date end, from_date) as from_date,
    coalesce(case when is_inpatient then discharge_date end, to_date) as to_date,
    coalesce(paid_amount, 0.00) as paid_amount,
    units,
    drg,
    core.icd(diagnosis_revision, principal_diagnosis) as principal_diagnosis,
    core.icd(diagnosis_revision, diagnoses) as diagnoses,
    core.icd(procedure_revision, procedures) as procedures,
    services,
    modifiers,
    nullif(is_emergency, false) as is_emergency,
    case
        when ltrim(admit_type, '0') in ('1', '5') then 'emergency'
        when ltrim(admit_type, '0') = '2' then 'urgent'
        when ltrim(admit_type, '0') = '3' then 'elective'
        when ltrim(admit_type, '0') = '4' then 'newborn'
        when admit_type is not null then 'other'
    end as admission_type,
    core.discharged_to(disposition) as discharged_to
from revised;
