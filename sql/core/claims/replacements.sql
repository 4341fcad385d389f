-- One row for each claim and each other claim that it replaces or voids, as it first said so.
select distinct on (claim_id, replaces)
    claim_id, replaces, member_id, known_on, dated_on,
    action != 'void' and coalesce(paid_amount, 0) >= 0 as is_replacement
from (:line_query) as line -- noqa: AL05
where original_claim_id != claim_id and replaces is not null
order by claim_id asc, replaces asc, known_on asc, dated_on asc, action desc, is_replacement desc, member_id asc;
