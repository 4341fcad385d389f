-- The layout says what each amount is, so no mapping has to.
update build_file set row_kind = 'claims', adds_up = false, claim_amounts = '{}';

-- One row for each line of a facility's claim. Each line repeats the claim's payment, which counts once.
-- A version that is not final, or is deleted, is a void.
create temporary table rif_facility on commit drop as
select
    line.file_id, line.record, line.claim_id, line.member_id, line.line_number, line.line_date, line.paid_date,
    line.service, line.modifiers, line.revenue_center, line.admit_type, line.procedures, line.principal_diagnosis,
    core.unless_total(line.revenue_center, line.units) as units,
    case when version.is_void then '8' else core.medicare_frequency(line.frequency) end as frequency,
    line.nonpayment_reason is not null as is_denied,
    version.claim_type,
    core.medicare_setting(line.claim_type, line.ccn) as care_setting,
    line.facility_type || line.classification as bill_type,
    coalesce(case when version.claim_type = 'inpatient' then line.admission_date end, line.from_date) as from_date,
    coalesce(case when version.claim_type = 'inpatient' then line.discharge_date end, line.to_date, line.from_date)
        as to_date,
    core.line_share(
        version.paid, sum(version.paid) over claim, line.claim_paid, line.line_number = min(line.line_number) over claim
    ) as paid_amount,
    core.line_share(
        version.charged, sum(version.charged) over claim, line.claim_charged,
        line.line_number = min(line.line_number) over claim
    ) as charge_amount,
    coalesce(line.facility_npi, line.ccn) as facility_npi,
    coalesce(line.rendering_npi, line.attending_npi) as rendering_npi,
    nullif(line.disposition, '00') as disposition,
    case when version.claim_type = 'inpatient' then core.drg(line.drg, 'ms-drg') end as drg,
    core.medicare_revision(line.revision) as diagnosis_revision,
    core.led_by(line.principal_diagnosis, line.diagnoses) as diagnoses
from raw.rif_facility_line as line
inner join build_file as file on line.file_id = file.file_id
cross join
    lateral ( -- noqa: ST05
        select
            core.medicare_claim_type(line.claim_type) as claim_type,
            core.is_withdrawn(line.final_action, line.change) as is_void,
            core.unless_total(line.revenue_center, line.line_paid) as paid,
            core.unless_total(line.revenue_center, line.line_charged) as charged
    ) as version
window claim as (partition by line.claim_id, line.member_id, file.known_on, version.is_void);
analyze rif_facility;

-- The same for the lines of physicians and suppliers, where a denied line cannot carry the claim's payment.
create temporary table rif_supplier on commit drop as
select
    line.file_id, line.record, line.claim_id, line.member_id, line.line_number, line.from_date, line.line_date,
    line.paid_date, line.units, line.service, line.modifiers, line.place_of_service, line.rendering_npi,
    line.principal_diagnosis, version.is_denied,
    case when version.is_void then '8' end as frequency,
    'professional' as claim_type,
    core.medicare_setting(line.claim_type, null) as care_setting,
    coalesce(line.to_date, line.from_date) as to_date,
    core.line_share(
        line.line_paid, sum(line.line_paid) over claim, line.claim_paid,
        line.line_number = min(line.line_number) filter (where not version.is_denied) over claim
    ) as paid_amount,
    line.line_allowed as allowed_amount,
    line.line_charged as charge_amount,
    coalesce(line.billing_npi, line.organization_npi) as billing_npi,
    core.medicare_revision(line.revision) as diagnosis_revision,
    core.led_by(line.principal_diagnosis, line.diagnoses) as diagnoses
from raw.rif_supplier_line as line
inner join build_file as file on line.file_id = file.file_id
cross join
    lateral ( -- noqa: ST05
        select
            core.is_denied_part_b(line.denial, line.processing) as is_denied,
            core.is_withdrawn(line.final_action, line.change) as is_void
    ) as version
window claim as (partition by line.claim_id, line.member_id, file.known_on, version.is_void);
analyze rif_supplier;
