-- One row for each thing that has happened to a claim, or to one of its replacements, newest first.
with first_claim as (
    select coalesce(min(first_key), :claim_key) as claim_key from core.claim_chain
    where source = :source and claim_key = :claim_key
),

kin as (
    select claim_key from first_claim
    union
    select chain.claim_key from core.claim_chain as chain
    inner join first_claim on chain.first_key = first_claim.claim_key
    where chain.source = :source
),

version as (
    select claim.*, newest.as_of, file.path
    from core.claim as claim
    inner join scores.newest as newest on claim.source = newest.source and claim.known_on <= newest.as_of
    left join ledger.file as file on claim.file_id = file.file_id
    where
        claim.source = :source and claim.claim_key in (select kin.claim_key from kin)
        and (claim.member_id = :member_id or (:member_id is null and claim.claim_id = :claim_id))
)

select
    nullif(known_on, '0001-01-01') as day, 1 as turn,
    case when known_on = min(known_on) over () then 'received' else 'restated' end as event, paid_amount as amount,
    path as detail, cast(null as text) as who, claim_id, claim_key, member_id
from version
union all
select replaced_on, 0, 'voided', null, null, null, claim_id, claim_key, member_id
from version
where replaced_on <= as_of and replaced_on not in (select later.known_on from version as later)
union all
select flag.flagged_on, 2, 'flagged', null, null, null, version.claim_id, version.claim_key, version.member_id
from version
inner join scores.first_flag as flag
    on (version.source, version.claim_id, version.fingerprint) = (flag.source, flag.claim_id, flag.claim_version)
where flag.flagged_on is not null
union all
select
    cast(review.decided_at as date), 2 + review.review_id, review.decision, review.amount, review.note,
    review.decided_by, review.subject_id, review.claim_key, :member_id
from scores.review as review
where
    review.source = :source and review.subject = 'claim'
    and (review.subject_id, review.claim_key) in (select version.claim_id, version.claim_key from version)
order by day desc nulls last, turn desc;
