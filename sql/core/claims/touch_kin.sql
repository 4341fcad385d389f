-- The claims of a chain are rebuilt together.
insert into touched
with recursive kin (claim_id) as (
    select link.other from link
    where link.claim_id in (select touched.claim_id from touched)
    union
    select link.other from kin inner join link on kin.claim_id = link.claim_id
)

select claim_id from kin
except
select claim_id from touched;
