-- One row for each confirmed claim, followed through its replacements under any id. Where several versions were
-- confirmed, the first speaks for them, so that no dollar counts twice.
create or replace view reporting.recovery as
with confirmed as (
    select distinct on (review.source, coalesce(chain.first_key, review.claim_key))
        review.*, newest.as_of as newest_as_of, coalesce(chain.first_key, review.claim_key) as first_key,
        coalesce(chain.first_id, review.subject_id) as first_id
    from scores.review as review
    inner join scores.newest as newest on review.source = newest.source
    left join core.claim_chain as chain
        on (review.source, review.claim_key) = (chain.source, chain.claim_key) and newest.as_of >= chain.linked_on
    where
        review.subject = 'claim' and review.decision = 'confirmed' and not review.is_superseded
        and review.claim_key is not null
    order by review.source, coalesce(chain.first_key, review.claim_key), review.as_of, review.review_id
),

kin as (
    select review_id, source, newest_as_of as as_of, first_key as claim_key, first_id as claim_id from confirmed
    union
    select confirmed.review_id, confirmed.source, confirmed.newest_as_of, chain.claim_key, chain.claim_id
    from confirmed
    inner join core.claim_chain as chain
        on
            (confirmed.source, confirmed.first_key) = (chain.source, chain.first_key)
            and confirmed.newest_as_of >= chain.linked_on
    union
    -- An ended claim that is billed anew with no link: the same visit under another id, or its id under another member.
    select confirmed.review_id, confirmed.source, confirmed.newest_as_of, anew.claim_key, anew.claim_id
    from confirmed
    cross join
        lateral ( -- noqa: ST05
            select * from core.claim as claim
            where
                (claim.source, claim.claim_id, claim.claim_key) -- noqa: RF03
                = (confirmed.source, confirmed.subject_id, confirmed.claim_key)
                and claim.known_on <= confirmed.newest_as_of
            order by claim.known_on desc
            limit 1
        ) as ended
    cross join
        lateral ( -- noqa: ST05
            select claim.claim_key, claim.claim_id from core.claim as claim
            where
                (claim.member_id = ended.member_id or claim.claim_id = ended.claim_id)
                and (claim.source, claim.provider_id, claim.claim_type, claim.from_date)
                = (ended.source, ended.provider_id, ended.claim_type, ended.from_date)
            group by claim.claim_key, claim.claim_id
            having min(claim.known_on) > confirmed.as_of
        ) as anew
    where ended.replaced_on <= confirmed.newest_as_of
),

followed as (
    select
        kin.review_id,
        (array_agg(claim.member_id order by claim.known_on, claim.claim_key))[1] as member_id,
        (array_agg(claim.provider_id order by claim.known_on, claim.claim_key))[1] as provider_id,
        sum(claim.paid_amount) filter (where core.in_force(claim.known_on, claim.replaced_on, kin.as_of)) as paid_now,
        max(claim.claim_id) filter (where core.in_force(claim.known_on, claim.replaced_on, kin.as_of)) as live_claim_id
    from kin
    inner join core.claim as claim
        on (kin.source, kin.claim_id, kin.claim_key) = (claim.source, claim.claim_id, claim.claim_key)
    group by kin.review_id
)

select
    confirmed.source,
    confirmed.subject_id as claim_id,
    coalesce(confirmed.amount, confirmed.excess_amount, 0) as identified_amount,
    -- A claim whose files were withdrawn has no version at all, and nothing has come back.
    case
        when followed.review_id is null then 0
        else greatest(confirmed.paid_amount - coalesce(followed.paid_now, 0), 0)
    end as recovered_amount,
    confirmed.paid_amount,
    coalesce(followed.paid_now, 0) as paid_now,
    followed.live_claim_id,
    followed.member_id,
    followed.provider_id,
    confirmed.reasons[1] as kind,
    confirmed.decided_by,
    confirmed.decided_at,
    confirmed.newest_as_of as as_of,
    confirmed.claim_key
from confirmed
left join followed on confirmed.review_id = followed.review_id;

select scores.describe(
    'reporting.recovery', 'One row for each confirmed claim, with what has come back through its void or replacement.',
    'source', 'The family of files that the claim came from.',
    'claim_id', 'The claim''s id when it was confirmed.',
    'identified_amount', 'The amount given with the decision, or else the claim''s excess at the time.',
    'recovered_amount', 'How much less is paid now than when it was confirmed.',
    'paid_amount', 'What was paid when it was confirmed.',
    'paid_now', 'What is paid on it, or on its replacement, on as_of.',
    'live_claim_id', 'Its id now, which is its replacement''s if it has one. Empty after a void.',
    'member_id', 'The claim''s member.',
    'provider_id', 'The facility or biller.',
    'kind', 'The kind of its first reason when it was confirmed.',
    'decided_by', 'Who confirmed it.',
    'decided_at', 'When.',
    'as_of', 'The date of the run.',
    'claim_key', 'Identifies the confirmed claim within its source.'
);
