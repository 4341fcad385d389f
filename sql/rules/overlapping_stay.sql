-- Reason: Overlapping stay: admitted before the discharge from another stay
-- Authority: The plan's own claims
-- One row for each admission that starts before the member's discharge from an earlier one. The bills of one long stay
-- share its admission date, and do not overlap.
with admission as (
    select
        claim_key, claim_id, member_id, provider_id, from_date,
        coalesce(to_date, from_date) as to_date,
        coalesce(discharged_to = 'still in hospital', false) as is_interim
    from checked_claim
    where is_admission
)

select later.claim_key, later.claim_id, later.member_id, min(earlier.claim_id) as related_claim_id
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
group by later.claim_key, later.claim_id, later.member_id;
