-- One row: the ids of these claims and of those that bear on them directly: claims that name each other, however far
-- the links lead, and all the claims of a member with a reversal or a move to another kind of hospital.
with recursive linked (claim_id) as (
    select unnest(cast(:ids as text[])) collate "C"
    union
    select
        unnest(array(
            select later.original_claim_id from core.adjustment as later
            where (later.source, later.claim_id) = (:source, linked.claim_id) and later.original_claim_id is not null
            union all
            select later.claim_id from core.adjustment as later
            where (later.source, later.original_claim_id) = (:source, linked.claim_id)
        ))
    from linked
),

bound as (
    select distinct member_id from core.adjustment
    where
        source = :source and binds_member
        and member_id = any(array(
            select line.member_id from delivered_line as line
            where line.claim_id = any(cast(:ids as text[]))
        ))
)

select array(
    select linked.claim_id from linked
    union
    select claim.claim_id from core.claim_or_fill as claim
    where claim.source = :source and claim.member_id = any(array(select bound.member_id from bound))
    union
    select claim.claim_id from core.adjustment as claim
    where claim.source = :source and claim.member_id = any(array(select bound.member_id from bound))
    union
    select line.claim_id from new_line as line
    where line.member_id in (select bound.member_id from bound)
);
