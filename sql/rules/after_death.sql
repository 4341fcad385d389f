-- Reason: After death: the service starts after the member's death
-- Authority: The member's death, as the plan's enrolment or claims give it
-- One row for each claim that starts after the last day on which its member can have been alive, and was not denied.
select claim.claim_key, claim.claim_id, claim.member_id, coalesce(claim.paid_amount, 0) as amount
from checked_claim as claim
inner join checked_member as member on claim.member_id = member.member_id
where claim.from_date > member.last_alive_on and not claim.is_denied;
