-- One row for each of the last five decisions on claims.
select
    review.subject_id as claim_id, review.claim_key, review.decision, review.amount, review.decided_by,
    review.decided_at, review.note,
    (
        select claim.member_id from core.claim as claim
        where (claim.source, claim.claim_id, claim.claim_key) = (review.source, review.subject_id, review.claim_key)
        limit 1 -- noqa: AM09
    ) as member_id
from scores.review as review
where review.source = :source and review.subject = 'claim' and review.claim_key is not null
order by review.review_id desc
limit 5;
