-- One row for each of a source's highest-ranked claims.
select
    claim_id as claim,
    to_char(paid_amount, 'FM$999,999,990') as paid,
    to_char(expected_amount, 'FM$999,999,990') as expected,
    reasons
from reporting.claim_anomaly
where source = :source and rank <= :rows
order by rank;
