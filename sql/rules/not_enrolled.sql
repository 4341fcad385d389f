-- Reason: Not enrolled: the member had no coverage on the date of service
-- Authority: The plan's enrolment
-- Chance: 0.5
-- One row for each claim that starts outside its living member's enrolment, on a day that the rosters have reached.
-- In a source that has rosters, an unknown member has no enrolment. Dollars are at stake only where the rosters cover
-- the date: some enrolment had begun, and few of the month's claims lie outside it. Medicare itself pays for
-- hospice in a month of managed care, which its research files leave out of enrolment.
select claim.claim_key, claim.claim_id, claim.member_id, claim.from_date, claim.paid_amount
from checked_claim as claim
left join checked_member as member on claim.member_id = member.member_id
where
    claim.from_date is not null and not claim.is_denied and (:source, claim.care_setting) != ('cms_rif', 'hospice')
    and (claim.from_date > member.last_alive_on) is not true
    and (member.enrolment @> claim.from_date) is not true;

-- Across the plan.
with outside as (
    select claim.*, core.month_of(claim.from_date) as month
    from (:findings) as found,
        jsonb_to_record(found.finding)
            as claim (
                claim_key bigint, claim_id text, member_id text, from_date date, paid_amount numeric
            )
    where
        claim.from_date <= :enrolment_date
        and exists (select 1 from core.members(:source, :as_of) as listed where listed.enrolment is not null)
)

select
    outside.claim_key, outside.claim_id, outside.member_id,
    case
        when
            outside.from_date
            >= (select min(day) from core.daily_counts(:source, :as_of, 'spans begun') where day <= :as_of)
            and count(*) over (partition by outside.month) <= greatest(10, volume.total * 0.05)
            and outside.paid_amount > 0
            then outside.paid_amount
    end as amount
from outside
inner join core.daily_counts(:source, :as_of, 'claims begun') as volume on outside.month = volume.day;
