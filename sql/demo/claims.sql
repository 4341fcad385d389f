-- One row for each of the first claims of a source's queue.
select
    claim_id as claim,
    to_char(paid_amount, 'FM$999,999,990') as paid,
    to_char(amount_at_stake, 'FM$999,999,990') as "at stake", -- noqa: RF05
    reasons
from reporting.claim_queue
where source = :source and position <= :rows
order by position;
