-- A cancellation repeats the natural key and the amount of the claim that it takes back, but not its id. Under one key
-- and amount, the first cancellation goes with the first claim, and so on. It is staged as a void that names that
-- claim, in the first delivery to have both.
create temporary table cclf_cancelled on commit drop as
with claim as (
    select distinct on (claim_id, member_id)
        claim_id, member_id, known_on, file_id, min(record) as record, min(natural_key) as natural_key,
        min(claim_type) as claim_type, min(from_date) as from_date, max(to_date) as to_date,
        max(paid_date) as paid_date, max(adjustment) as adjustment, abs(coalesce(sum(paid_amount), 0)) as amount
    from cclf_line
    where
        claim_type != 'pharmacy'
        and (member_id, natural_key) in (
            select back.member_id, back.natural_key from cclf_line as back
            where back.adjustment = 1
        )
    group by claim_id, member_id, known_on, file_id
    order by claim_id, member_id, known_on, file_id
),

numbered as (
    select
        *,
        row_number() over (
            partition by member_id, natural_key, amount, adjustment = 1
            order by known_on, paid_date, adjustment, claim_id
        ) as nth
    from claim
)

select
    back.claim_id, back.member_id, back.claim_type, back.from_date, back.to_date, back.paid_date,
    paid.claim_id as original_claim_id,
    greatest(back.known_on, paid.known_on) as known_on,
    case when back.known_on < paid.known_on then paid.file_id else back.file_id end as file_id,
    case when back.known_on < paid.known_on then -paid.record else back.record end as record
from numbered as back
inner join numbered as paid using (member_id, natural_key, amount, nth) -- noqa: ST07
where back.adjustment = 1 and paid.adjustment != 1;
analyze cclf_cancelled;

delete from cclf_line as line
using cclf_cancelled as cancelled
where
    (line.claim_id, line.member_id) = (cancelled.claim_id, cancelled.member_id) and line.known_on >= cancelled.known_on;

-- Until its claim comes, if ever, a cancellation is money taken back, which CMS writes without a sign. Like a late
-- charge, it is no visit or admission of its own.
update cclf_line
set
    paid_amount = -abs(paid_amount), allowed_amount = -abs(allowed_amount), charge_amount = -abs(charge_amount),
    frequency = '5'
where adjustment = 1 and claim_type != 'pharmacy';

insert into cclf_line (
    file_id, record, known_on, claim_id, member_id, claim_type, from_date, to_date, paid_date, original_claim_id,
    line_number, frequency
)
select
    file_id, record, known_on, claim_id, member_id, claim_type, from_date, to_date, paid_date, original_claim_id,
    1 as line_number, '8' as frequency
from cclf_cancelled;

-- An adjustment can come months before the cancellation of its original. Condition code D9 marks a changed claim.
update cclf_line set condition_codes = 'D9'
where adjustment = 2 and claim_type != 'pharmacy';
