-- Claims that bear on each other are built together: those that name each other, and all those of a member with a
-- reversal or a move to another kind of hospital.
create temporary table kin on commit drop as
with pair as (
    select claim_id as one, original_claim_id as other from adjusting
    where original_claim_id != claim_id
    union
    select claim_id, 'member ' || member_id from delivered_line
    where member_id = any(cast(:ids as text[]))
)

select one, other from pair
union all
select other, one from pair;
create index on kin (one);
analyze kin;

insert into touched_claim
with recursive reached (claim_id) as (
    select other from kin
    where one in (select touched_claim.claim_id from touched_claim)
    union
    select unnest(array(select kin.other from kin where kin.one = reached.claim_id)) from reached
)

select claim_id from reached
except
select claim_id from touched_claim;
analyze touched_claim;

select array(select touched_claim.claim_id from touched_claim);
