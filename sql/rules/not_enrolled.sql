-- Reason: Not enrolled: the member had no coverage on the date of service
-- One row for each claim that starts outside its living member's enrolment, on a day that the rosters have reached.
-- In a source that has rosters, an unknown member has no enrolment.
select claim.claim_key, claim.claim_id, claim.member_id, null as related_claim_id
from core.claims(:source, :as_of) as claim
left join core.members(:source, :as_of) as member on claim.member_id = member.member_id
where
    claim.member_id is not null and claim.from_date <= :enrolment_date and not claim.is_denied
    and (claim.from_date > member.last_alive_on) is not true
    and (member.enrolment @> claim.from_date) is not true
    and exists (select 1 from core.members(:source, :as_of) as listed where listed.enrolment is not null);
