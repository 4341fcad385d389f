-- One row for each claim and each other claim that ends it. A replacement or a void ends the claim that it names,
-- those that that one replaced, and any earlier replacement of the same original, so one of a chain is live at most.
-- Of two on one day, one that only takes money back comes first, as a void does.
with recursive ancestry (claim_id, ancestor, known_on) as (
    select claim_id, replaces, known_on from replacement
    union
    select ancestry.claim_id, link.replaces, greatest(ancestry.known_on, link.known_on)
    from ancestry inner join replacement as link on ancestry.ancestor = link.claim_id
),

first_link as (
    select distinct on (claim_id) * from replacement
    order by claim_id, known_on, dated_on, is_replacement, replaces
),

kinship as (
    select claim_id, ancestor as other, known_on, 1 as descent from ancestry
    union all
    select ancestor, claim_id, known_on, -1 from ancestry
    union all
    select one.claim_id, another.claim_id as other, greatest(one.known_on, another.known_on), 0
    from ancestry as one inner join ancestry as another on one.ancestor = another.ancestor
),

-- Two claims are judged on the day that they are first known to be kin, which no later delivery can change.
first_kinship as (
    select distinct on (claim_id, other) claim_id, other, known_on, sum(descent) as descent from kinship
    where claim_id != other
    group by claim_id, other, known_on
    order by claim_id, other, known_on
)

select
    kin.other as claim_id,
    kin.known_on as ended_on,
    ender.dated_on,
    not ender.is_replacement as is_by_void
from first_kinship as kin
inner join first_link as ender on kin.claim_id = ender.claim_id
left join first_link as ended on kin.other = ended.claim_id
where
    kin.descent > 0 or (
        kin.descent = 0
        and coalesce(ender.member_id = ended.member_id, true)
        and (ender.known_on, ender.dated_on, ender.is_replacement, ender.claim_id)
        > (ended.known_on, ended.dated_on, ended.is_replacement, ended.claim_id)
    );
