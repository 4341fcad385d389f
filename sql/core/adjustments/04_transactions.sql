-- One row for each row that counts towards a claim with another id.
-- Where rows are transactions, those that name a claim count towards it.
create temporary table moved on commit drop as
select
    line.file_id, line.record,
    chain.first_key as claim_key, chain.first_id as claim_id, chain.first_member_id as member_id
from linked_row as line
inner join chain on line.claim_key = chain.claim_key
where chain.is_part and line.known_on >= chain.linked_on;
analyze moved;

-- Every row under the claim that it counts towards.
create temporary view line as
select
    coalesce(moved.claim_key, line.claim_key) as claim_key,
    coalesce(moved.claim_id, line.claim_id) as claim_id,
    coalesce(moved.member_id, line.member_id) as member_id,
    coalesce(line.natural_key, concat(line.provider_id, ' ', line.from_date)) as natural_key,
    moved.claim_key is not null as is_moved,
    line.amount as paid_amount,
    line.paid_amount > line.amount as is_paid_though_denied,
    :other_columns,
    line.delivered_on, line.known_on, line.dated_on, line.precedence, line.is_new, line.is_full, line.is_fill,
    line.adds_up, line.row_kind, line.has_claim_amounts, line.is_line_priced, line.action, line.row_digest,
    line.sender, line.is_unpaid
from identified as line
left join moved on (line.file_id, line.record) = (moved.file_id, moved.record);
