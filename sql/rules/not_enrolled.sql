-- Reason: Not enrolled: the member had no coverage on the date of service
-- Authority: The plan's enrolment
-- Chance: 0.5
-- One row for each claim that starts outside its living member's enrolment, on a day that the rosters have reached.
-- In a source that has rosters, an unknown member has no enrolment. Dollars are at stake only where the rosters cover
-- the date: some enrolment had begun, and few of the month's claims lie outside it. Medicare itself pays for
-- hospice in a month of managed care, which its research files leave out of enrolment.
with outside as (
    select
        claim.claim_key, claim.claim_id, claim.member_id, claim.from_date, claim.paid_amount,
        date_trunc('month', cast(claim.from_date as timestamp)) as month
    from core.claims(:source, :as_of) as claim
    left join core.members(:source, :as_of) as member on claim.member_id = member.member_id
    where
        claim.member_id is not null and claim.from_date <= :enrolment_date and not claim.is_denied
        and (claim.source, claim.care_setting) != ('cms_rif', 'hospice')
        and (claim.from_date > member.last_alive_on) is not true
        and (member.enrolment @> claim.from_date) is not true
        and exists (select 1 from core.members(:source, :as_of) as listed where listed.enrolment is not null)
),

volume as (
    select date_trunc('month', cast(from_date as timestamp)) as month, count(*) as claims
    from core.claims(:source, :as_of)
    group by month
)

select
    outside.claim_key, outside.claim_id, outside.member_id,
    case
        when
            outside.from_date >= (select min(lower(listed.enrolment)) from core.members(:source, :as_of) as listed)
            and count(*) over (partition by outside.month) <= greatest(10, volume.claims * 0.05)
            and outside.paid_amount > 0
            then outside.paid_amount
    end as amount
from outside
inner join volume on outside.month = volume.month;
