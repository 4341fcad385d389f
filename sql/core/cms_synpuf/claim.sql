-- One statement for each claim and delivery. Segments are one claim: their payments add, and the rest is the
-- first segment's. A claim with no date at all has always been known, and lies outside every window.
with facility_row as (
    select
        file_id, record, claim_id, segment, member_id, provider_id, from_date, to_date, paid_amount,
        principal_diagnosis, diagnoses, procedure, drg, null as services, 'inpatient' as claim_type
    from raw.synpuf_inpatient
    union all
    select
        file_id, record, claim_id, segment, member_id, provider_id, from_date, to_date, paid_amount,
        principal_diagnosis, diagnoses, procedure, null as drg, services, 'outpatient' as claim_type
    from raw.synpuf_outpatient
),

segment as (
    select distinct on (line.claim_id, file.delivered_on, line.segment)
        line.*,
        file.delivered_on,
        file.precedence
    from facility_row as line
    inner join build_file as file on line.file_id = file.file_id
    order by
        line.claim_id asc, file.delivered_on asc, line.segment asc, file.precedence desc, line.record desc
),

facility_claim as (
    select distinct on (claim_id, delivered_on)
        *,
        sum(paid_amount) over (partition by claim_id, delivered_on) as claim_paid
    from segment
    order by claim_id, delivered_on, segment
),

claim as (
    select
        file_id, delivered_on, precedence, claim_id, member_id, provider_id, claim_type, from_date, to_date,
        claim_paid as paid_amount, drg, principal_diagnosis, diagnoses, procedure, services,
        cast(null as integer) as record, hashtextextended(cast(claim_paid as text), 0) as lines_digest
    from facility_claim
    union all
    select
        file.file_id, file.delivered_on, file.precedence, line.claim_id, line.member_id, line.provider_id,
        'professional' as claim_type, line.from_date, line.to_date, line.paid_amount, null as drg,
        line.principal_diagnosis, line.diagnoses, null as procedure, line.services, line.record,
        hashtextextended(concat(line.line_services, line.line_clinicians, line.line_paid, line.line_allowed), 0)
    from raw.synpuf_carrier as line
    inner join build_file as file on line.file_id = file.file_id
)

select
    file_id,
    delivered_on,
    precedence,
    coalesce(greatest(from_date, to_date) + :lag_days, date '0001-01-01') as dated_on,
    claim_id,
    member_id,
    provider_id,
    claim_type,
    from_date,
    to_date,
    paid_amount,
    drg,
    core.icd('9', principal_diagnosis) as principal_diagnosis,
    core.icd('9', diagnoses) as diagnoses,
    core.icd('9', procedure) as procedures,
    services,
    core.claim_key(claim_id, member_id) as claim_key,
    core.care_setting(claim_type, null, null, services, null) as care_setting,
    record,
    lines_digest
from claim;
