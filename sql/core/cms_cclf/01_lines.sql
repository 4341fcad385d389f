-- The layout says what each amount is, so no mapping has to.
update build_file set row_kind = 'claims', adds_up = false, claim_amounts = '{}';

-- One row for each line of each claim as it was delivered, with CMS's natural key and its adjustment type.
create temporary table cclf_line (like line_shape, known_on date, adjustment integer) on commit drop;
alter table cclf_line
alter column claim_id type text collate "C",
alter column member_id type text collate "C",
alter column natural_key type text collate "C";

-- Part A pays on the header, so the amounts of its lines count only where they add up to it. A claim can be in
-- several sets of one delivery; the last speaks for it.
insert into cclf_line (
    file_id, record, known_on, adjustment, claim_id, member_id, line_number, frequency, natural_key, is_denied,
    claim_type, care_setting, bill_type, from_date, to_date, line_date, paid_date, paid_amount, charge_amount, units,
    service, modifiers, revenue_center, facility_npi, rendering_npi, admit_type, disposition, drg, diagnosis_revision,
    principal_diagnosis, diagnoses, procedure_revision, procedures
)
with header as (
    select distinct on (header.claim_id, file.known_on) header.*, file.known_on
    from raw.cclf_header as header
    inner join build_file as file on header.file_id = file.file_id
    order by header.claim_id asc, file.known_on asc, file.precedence desc, header.record desc
),

revenue_line as (
    select distinct on (line.claim_id, file.known_on, line.line_number)
        line.*, file.known_on, core.unless_total(line.revenue_center, line.paid_amount) as paid
    from raw.cclf_revenue_line as line
    inner join build_file as file on line.file_id = file.file_id
    order by line.claim_id asc, file.known_on asc, line.line_number asc, file.precedence desc, line.record desc
),

summed as (
    select *, sum(paid) over claim as lines_paid, line_number = min(line_number) over claim as is_first
    from revenue_line
    window claim as (partition by claim_id, known_on)
),

-- External causes come after the other diagnoses.
diagnosis as (
    select distinct on (code.claim_id, file.known_on)
        code.claim_id, file.known_on,
        string_agg(code.code, ' ' order by code.category in ('E', '1'), code.sequence, code.record) as codes
    from raw.cclf_diagnosis as code
    inner join build_file as file on code.file_id = file.file_id
    group by code.claim_id, file.known_on, file.precedence
    order by code.claim_id asc, file.known_on asc, file.precedence desc
),

operation as (
    select distinct on (code.claim_id, file.known_on)
        code.claim_id, file.known_on, max(core.medicare_revision(code.revision)) as revision,
        string_agg(code.code, ' ' order by code.sequence, code.record) as codes
    from raw.cclf_procedure as code
    inner join build_file as file on code.file_id = file.file_id
    group by code.claim_id, file.known_on, file.precedence
    order by code.claim_id asc, file.known_on asc, file.precedence desc
)

select
    coalesce(line.file_id, header.file_id) as file_id,
    coalesce(line.record, header.record) as record,
    header.known_on,
    header.adjustment,
    header.claim_id,
    header.mbi,
    coalesce(line.line_number, 1) as line_number,
    core.medicare_frequency(header.frequency) as frequency,
    concat_ws(
        ' ', 'A', coalesce(header.billing_ccn, header.ccn), header.from_date, header.to_date
    ) as natural_key,
    header.nonpayment_reason is not null as is_denied,
    core.medicare_claim_type(header.claim_type) as claim_type,
    core.medicare_setting(header.claim_type, coalesce(header.ccn, header.billing_ccn)) as care_setting,
    header.facility_type || header.classification as bill_type,
    header.from_date,
    coalesce(header.to_date, header.from_date) as to_date,
    coalesce(line.revenue_date, line.line_date) as line_date,
    header.paid_date,
    core.line_share(line.paid, line.lines_paid, header.paid_amount, line.is_first is not false) as paid_amount,
    case when line.is_first is not false then header.charge_amount end as charge_amount,
    core.unless_total(line.revenue_center, line.units) as units,
    line.service,
    line.modifiers,
    line.revenue_center,
    coalesce(header.facility_npi, header.billing_npi, header.ccn) as facility_npi,
    header.attending_npi,
    nullif(ltrim(header.admit_type, '0'), '') as admit_type,
    nullif(header.disposition, '00') as disposition,
    case when core.medicare_claim_type(header.claim_type) = 'inpatient' then core.drg(header.drg, 'ms-drg') end as drg,
    core.medicare_revision(header.revision) as diagnosis_revision,
    header.principal_diagnosis,
    core.led_by(header.principal_diagnosis, diagnosis.codes) as diagnoses,
    operation.revision,
    operation.codes
from header
left join diagnosis on header.claim_id = diagnosis.claim_id and header.known_on = diagnosis.known_on
left join operation on header.claim_id = operation.claim_id and header.known_on = operation.known_on
left join summed as line on header.claim_id = line.claim_id and header.known_on = line.known_on;

insert into cclf_line (
    file_id, record, known_on, adjustment, claim_id, member_id, line_number, natural_key, is_denied, claim_type,
    from_date, to_date, line_date, paid_date, paid_amount, allowed_amount, service, place_of_service,
    units, modifiers, rendering_npi, diagnosis_revision, principal_diagnosis, diagnoses
)
select
    line.file_id, line.record, file.known_on, line.adjustment, line.claim_id, line.mbi, line.line_number,
    'B ' || coalesce(ltrim(line.control_number, '0'), cast(line.from_date as text)) as natural_key,
    core.is_denied_part_b(line.denial, line.processing) as is_denied,
    'professional' as claim_type,
    line.from_date,
    coalesce(line.to_date, line.from_date) as to_date,
    line.line_date, line.paid_date, line.paid_amount, line.allowed_amount, line.service, line.place_of_service,
    line.units, line.modifiers,
    coalesce(line.rendering_npi, line.submitted_npi) as rendering_npi,
    core.medicare_revision(line.revision) as diagnosis_revision,
    coalesce(split_part(line.diagnoses, ' ', 1), line.line_diagnosis) as principal_diagnosis,
    coalesce(line.diagnoses, line.line_diagnosis) as diagnoses
from raw.cclf_physician_line as line
inner join build_file as file on line.file_id = file.file_id;

insert into cclf_line (
    file_id, record, known_on, adjustment, claim_id, member_id, line_number, natural_key, is_denied, claim_type,
    care_setting, billing_npi, from_date, to_date, line_date, paid_date, paid_amount, allowed_amount, service,
    place_of_service
)
select
    line.file_id, line.record, file.known_on, line.adjustment, line.claim_id, line.mbi, line.line_number,
    'E ' || coalesce(ltrim(line.control_number, '0'), cast(line.from_date as text)) as natural_key,
    core.is_denied_part_b(line.denial, line.processing) as is_denied,
    'professional' as claim_type,
    'equipment' as care_setting,
    coalesce(line.supplier_npi, line.billing_npi) as billing_npi,
    line.from_date,
    coalesce(line.to_date, line.from_date) as to_date,
    line.line_date, line.paid_date, line.paid_amount, line.allowed_amount, line.service, line.place_of_service
from raw.cclf_equipment_line as line
inner join build_file as file on line.file_id = file.file_id;

-- The only amount that Part D records have is what the member paid.
insert into cclf_line (
    file_id, record, known_on, adjustment, claim_id, member_id, line_number, natural_key, claim_type, from_date,
    to_date, line_date, paid_date, paid_amount, units, days_supply, service, billing_npi, rendering_npi
)
select
    fill.file_id, fill.record, file.known_on, fill.adjustment, fill.claim_id, fill.mbi,
    1 as line_number,
    concat_ws(
        ' ', 'D', fill.filled_on, fill.pharmacy_id_type, fill.pharmacy_id, fill.dispensing_status,
        coalesce(nullif(ltrim(fill.prescription, '0'), ''), fill.claim_id), ltrim(coalesce(fill.fill_number, ''), '0')
    ) as natural_key,
    'pharmacy' as claim_type,
    fill.filled_on as from_date,
    fill.filled_on as to_date,
    fill.filled_on as line_date,
    fill.paid_date, fill.paid_amount, fill.units, fill.days_supply, fill.ndc, fill.pharmacy_id, fill.prescriber_id
from raw.cclf_fill as fill
inner join build_file as file on fill.file_id = file.file_id;
analyze cclf_line (file_id, known_on, adjustment, claim_id, member_id, natural_key, claim_type);
