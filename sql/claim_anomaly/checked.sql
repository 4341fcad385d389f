-- The members whom the rules are to check.
create temporary table checked_member on commit drop as
select * from core.members(:source, :as_of)
where core.in_shard(member_id, :shard);
analyze checked_member (member_id);

-- Their live claims, with their order of arrival.
create temporary table checked_claim on commit drop as
select
    claim.claim_key, claim.claim_id, claim.member_id, claim.provider_id, claim.data_source, claim.claim_type,
    claim.care_setting, claim.from_date, claim.to_date, claim.paid_amount, claim.drg, claim.principal_diagnosis,
    claim.diagnoses, claim.procedures, claim.services, claim.modifiers, claim.revenue_centers, claim.condition_codes,
    claim.discharged_to, claim.is_admission, claim.is_denied, claim.is_late_charge, claim.arrival,
    case when claim.claim_type = 'professional' then claim.clinician_id end as clinician_id
from (select (came.claim).*, came.arrival from core.claim_arrivals(:source, :as_of, :shard) as came) as claim;
analyze checked_claim (claim_key, member_id, is_admission, paid_amount);

-- Their lines that were not denied. Only a professional's line has a clinician. Lines share a visit if they have one
-- payer, member, provider, clinician, type of claim and date. Where a facility's whole payment stands on the first of
-- several services, what that line itself was paid is unknown.
create temporary table checked_line on commit drop as
with line as (
    select
        claim.claim_key, claim.claim_id, claim.member_id, claim.provider_id, claim.data_source, claim.claim_type,
        claim.care_setting, claim.is_late_charge, claim.condition_codes, claim.arrival, line.line_number,
        line.service_date, line.service, line.modifiers, line.revenue_center, line.units, line.paid_amount,
        claim.to_date, claim.paid_amount as claim_paid,
        claim.claim_type = 'outpatient' and line.line_number = 1 and strpos(claim.services, ' ') > 0
            as leads_a_bill,
        case when claim.claim_type = 'professional' then line.clinician_id end as clinician_id
    from core.lines(:source, :as_of) as line
    inner join checked_claim as claim on line.claim_key = claim.claim_key
    where
        core.in_shard(line.member_id, :shard)
        and not line.is_denied and not claim.is_denied and line.service_date is not null
)

select
    *,
    case when (leads_a_bill and paid_amount = claim_paid) is not true then paid_amount end as own_amount,
    hash_record_extended(row(data_source, member_id, provider_id, clinician_id, claim_type, service_date), 0) as visit
from line;
analyze checked_line (member_id, visit, service, care_setting, paid_amount);
