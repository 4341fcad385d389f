-- One row for each live admission, with its member as known on the as-of date.
select
    claim.claim_id,
    claim.member_id,
    claim.provider_id,
    coalesce(claim.admitted_at, claim.from_date) as admitted_at,
    coalesce(claim.discharged_at, claim.to_date) as discharged_at,
    claim.died_at,
    claim.admission_type,
    claim.discharged_to,
    claim.principal_diagnosis,
    claim.procedures,
    member.plan_member_id,
    member.death_date,
    member.last_alive_on,
    member.enrolment is not null as has_enrolment,
    (
        select upper(span) - 1 from unnest(member.enrolment) as span
        where span @> claim.to_date
    ) as covered_until
from core.claims(:source, :as_of) as claim
left join core.members(:source, :as_of) as member
    on claim.member_id = member.member_id and core.in_shard(member.member_id, :shard)
where
    claim.is_admission and claim.member_id is not null and claim.from_date is not null
    and core.in_shard(claim.member_id, :shard);
