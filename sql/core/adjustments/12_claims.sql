-- One statement for each claim and day with news of it: its lines added up, or a void if it has none left. Refunds are
-- no services, nor are denied lines beside others. Without a code type, a code's shape or date tells its revision.
-- A claim is denied if all its lines are. Where the file does not say, so is a finished hospital bill on which nothing
-- was paid or allowed. Survey and encounter records, with no status, paid date or price, are taken for care.
create temporary table statement on commit drop as
with in_order as (
    select * from live_line
    order by member_id, claim_key, known_on, line_number, service, paid_amount, revenue_center -- noqa: AM06
),

claim as (
    select
        claim_key,
        known_on,
        max(dated_on) as dated_on,
        max(file_id) as file_id,
        max(sent_digest) as sent_digest,
        max(action) as action,
        max(claim_id) as claim_id,
        member_id,
        max(data_source) as data_source,
        coalesce(min(claim_type) filter (where bill_type is not null), min(claim_type)) as claim_type,
        max(care_setting) as care_setting,
        min(bill_type) as bill_type,
        max(facility_npi) as facility_npi,
        max(billing_npi) as billing_npi,
        max(rendering_npi) as rendering_npi,
        min(from_date) as from_date,
        max(to_date) as to_date,
        sum(paid_amount) as paid_amount,
        sum(allowed_amount) as allowed_amount,
        sum(charge_amount) as charge_amount,
        bool_and(coalesce(is_denied, false) or coalesce(frequency = '0', false)) as is_denied,
        bool_and(is_denied is null) as is_silent,
        count(paid_date) > 0 as has_paid_date,
        sum(abs(units)) filter (where coalesce(paid_amount, 0) >= 0 and is_denied is not true) as units,
        coalesce(
            string_agg(service, ' ') filter (where coalesce(paid_amount, 0) >= 0 and is_denied is not true),
            min(service) filter (where is_denied)
        ) as services,
        string_agg(modifiers, ' ') filter (where coalesce(paid_amount, 0) >= 0 and is_denied is not true) as modifiers,
        string_agg(revenue_center, ' ') as revenue_centers,
        bool_or(revenue_center like '045_' or revenue_center = '0981' or place_of_service = '23') as is_emergency,
        max(drg) as drg,
        max(admit_type) as admit_type,
        max(condition_codes) as condition_codes,
        coalesce(max(nullif(disposition, '30')), max(disposition)) as disposition,
        max(diagnosis_revision) as diagnosis_revision,
        max(procedure_revision) as procedure_revision,
        split_part(string_agg(principal_diagnosis, ' '), ' ', 1) as principal_diagnosis,
        case
            when min(diagnoses) = max(diagnoses) then max(diagnoses) else core.once_each(string_agg(diagnoses, ' '))
        end as diagnoses,
        case
            when min(procedures) = max(procedures) then max(procedures) else core.once_each(string_agg(procedures, ' '))
        end as procedures,
        bit_xor(hash_record_extended(row(
            line_number, line_date, service, modifiers, revenue_center, units, days_supply, rendering_npi,
            paid_amount, paid_amount < 0, allowed_amount, charge_amount
        ), 0)) as lines_digest
    from in_order
    group by member_id, claim_key, known_on
)

select
    file_id, known_on as delivered_on, dated_on, known_on as lines_on, false as is_void, action, sent_digest,
    claim_id,
    member_id,
    core.provider(claim_type, facility_npi, billing_npi, rendering_npi) as provider_id,
    claim_type,
    from_date,
    to_date,
    coalesce(paid_amount, 0.00) as paid_amount,
    units,
    drg,
    core.icd(revision.diagnosis, principal_diagnosis) as principal_diagnosis,
    core.icd(revision.diagnosis, diagnoses) as diagnoses,
    core.icd(revision.procedure, procedures) as procedures,
    services,
    modifiers,
    nullif(is_emergency, false) as is_emergency,
    core.admission_type(admit_type) as admission_type,
    core.discharged_to(disposition) as discharged_to,
    claim_key,
    data_source,
    coalesce(care_setting, core.care_setting(claim_type, bill_type, revenue_centers, services, is_emergency))
        as care_setting,
    is_denied or coalesce(
        claim_type = 'inpatient' and is_silent and paid_amount = 0 and coalesce(allowed_amount, 0) = 0
        and disposition is distinct from '30'
        and (has_paid_date or disposition is not null or coalesce(allowed_amount, charge_amount) is not null),
        false
    ) as is_denied,
    action = 'late charge' as is_late_charge,
    rendering_npi as clinician_id,
    revenue_centers,
    condition_codes,
    allowed_amount,
    charge_amount,
    lines_digest
from claim
cross join lateral ( -- noqa: ST05
    select
        case
            when diagnosis_revision is not null then diagnosis_revision
            when diagnoses ~ '(^| )[0-9]' then '9'
            when diagnoses ~ '(^| )[^EV]' or to_date >= date '2015-10-01' then '10'
            else '9'
        end as diagnosis,
        coalesce(procedure_revision, case when length(split_part(procedures, ' ', 1)) = 7 then '10' else '9' end)
            as procedure
) as revision;

insert into statement (file_id, delivered_on, dated_on, is_void, claim_key)
select file_id, known_on, coalesce(dated_on, known_on), true, claim_key from claim_day
where
    not exists (
        select 1 from adjusted_line as line
        where (line.claim_key, line.known_on) = (claim_day.claim_key, claim_day.known_on)
    );
analyze statement;
