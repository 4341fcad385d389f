-- One row for each live claim and rule that it breaks.
--   duplicate: paid, like an earlier claim with the same member, provider, date, codes and modifiers.
--     With no code to compare, the amount must be the same.
--   overlapping_stay: an admission that starts before the member's discharge from an earlier one.
--     The bills of one long stay share its admission date, and break neither rule.
--   after_death: starts after the last day on which the member can have been alive.
--   not_enrolled: starts outside the living member's enrolment, or has no member in a source that lists members.
with claim as not materialized (
    select
        *,
        hashtextextended(member_id, hashtextextended(coalesce(provider_id, ''), from_date - date '0001-01-01')) as visit
    from core.claims(:source, :as_of)
    where member_id is not null and from_date is not null
),

-- Few claims share a visit, so only those few have their codes put in order.
shared_visit as (
    select visit from claim
    where paid_amount > 0
    group by visit
    having count(*) > 1
),

candidate as (
    select
        claim.claim_id, claim.member_id, claim.provider_id, claim.from_date, claim.claim_type, claim.drg,
        claim.principal_diagnosis,
        case when claim.discharged_to = 'still in hospital' then claim.to_date end as interim_until,
        case when coalesce(drg, diagnoses, principal_diagnosis, procedures, services) is null then paid_amount end
            as uncoded_amount,
        array(
            select code from string_to_table(concat_ws(' ', diagnoses, procedures, services, modifiers), ' ') as code
            order by code
        ) as codes
    from claim
    inner join shared_visit on claim.visit = shared_visit.visit
    where claim.paid_amount > 0
),

twin as (
    select
        candidate.claim_id,
        first_value(candidate.claim_id) over (
            partition by
                member_id, provider_id, from_date, claim_type, drg, principal_diagnosis, codes, interim_until,
                uncoded_amount
            order by came.arrival, candidate.claim_id
        ) as original_id
    from candidate
    inner join core.claim_arrivals(:source, :as_of) as came using (claim_id, member_id) -- noqa: ST07
),

admission as (
    select
        claim_id, member_id, provider_id, from_date,
        coalesce(to_date, from_date) as to_date,
        coalesce(discharged_to = 'still in hospital', false) as is_interim
    from claim
    where claim_type = 'inpatient'
)

select claim_id, 'duplicate' as rule, original_id as related_claim_id
from twin
where claim_id != original_id
union all
select later.claim_id, 'overlapping_stay' as rule, min(earlier.claim_id) as related_claim_id
from admission as later
inner join admission as earlier
    on
        later.member_id = earlier.member_id
        -- Of two admissions on one day the shorter came first, so a transfer on the day of arrival is no overlap.
        and (later.from_date, later.to_date, later.claim_id) > (earlier.from_date, earlier.to_date, earlier.claim_id)
        and later.from_date < earlier.to_date
        and not (
            later.from_date = earlier.from_date
            and later.provider_id is not distinct from earlier.provider_id
            and (earlier.is_interim or later.is_interim)
        )
group by later.claim_id
union all
select
    claim.claim_id,
    case when claim.from_date > member.last_alive_on then 'after_death' else 'not_enrolled' end as rule,
    null as related_claim_id
from claim
left join core.members(:source, :as_of) as member on claim.member_id = member.member_id
where
    claim.from_date > member.last_alive_on
    or (
        claim.from_date <= :as_of
        and (member.enrolment @> claim.from_date) is not true
        and exists (select 1 from core.members(:source, :as_of))
    );
