-- One row for each member with any: the dollars paid for the claims that ended, and the fills made, in a window.
with paid as (
    select member_id, paid_amount from core.claims(:source, :as_of)
    where not is_denied and coalesce(to_date, from_date) >= :start and coalesce(to_date, from_date) < :until
    union all
    select member_id, cost from core.drug_fills(:source, :as_of)
    where filled_on >= :start and filled_on < :until
)

select member_id, sum(paid_amount) as dollars
from paid
where member_id is not null and core.in_shard(member_id, :shard)
group by member_id
having sum(paid_amount) > 0;
