-- One row for each link, with the first claim of its chain, as far back as the chain was known on the link's day.
-- A link is never dated before the one that it follows. Links that only lead round in a circle are no links.
set local enable_seqscan = off; -- each step looks up its links, however many name one claim

create temporary table chain on commit drop as
with recursive step as (
    select
        link.claim_key, link.linked_on, link.dated_on, 1 as depth,
        link.named_key as first_key, link.named_id as first_id, link.named_member_id as first_member_id
    from link
    left join link as earlier on link.named_key = earlier.claim_key and link.linked_on >= earlier.linked_on
    where earlier.claim_key is null
    union all
    select
        later.claim_key, later.linked_on, greatest(later.dated_on, step.dated_on), step.depth + 1,
        step.first_key, step.first_id, step.first_member_id
    from step
    cross join
        lateral ( -- noqa: ST05
            select * from link
            where link.named_key = step.claim_key -- noqa: RF03
            offset 0 -- noqa: AM09
        ) as later
    where later.linked_on >= step.linked_on
)

select
    step.*, link.claim_id, link.member_id, link.known_on, link.named_key, link.named_id, link.named_member_id,
    link.action, link.adds_up,
    -- These rows are more of the claim that they name, and no claim of their own.
    link.linked_on = link.known_on and (link.adds_up or (link.member_id is null and link.named_id = link.claim_id))
        as is_part,
    link.is_ending,
    row_number() over same_named = 1 as is_first,
    bool_or(link.is_ending) over same_named as follows_ending
from step
inner join link on step.claim_key = link.claim_key
window same_named as (
    partition by link.named_key order by link.linked_on, link.dated_on, link.is_ending, link.claim_key
);
reset enable_seqscan;
analyze chain;
