-- One row for each negative row that mirrors no payment, but takes back in one sum what its line or its claim stood
-- at, beside a new payment of that line.
create temporary table lump_sum on commit drop as
with balance as (
    select
        claim_key, seq, line_number, grouping(line_number) = 1 as is_claims,
        sum(sum(paid_amount)) over (partition by claim_key, grouping(line_number), line_number order by seq) as amount
    from submitted
    where
        action != 'void' and claim_key in (select back.claim_key from submitted as back where back.paid_amount < 0)
    group by grouping sets ((claim_key, seq), (claim_key, seq, line_number))
),

first_balance as (
    select claim_key, line_number, is_claims, amount, min(seq) as seq from balance
    group by claim_key, line_number, is_claims, amount
),

negative as (
    select
        *,
        max(paid_amount) over (partition by claim_key, seq, line_number) > 0 as is_repaid,
        bool_or(paid_amount > 0) over (partition by claim_key, abs(paid_amount) order by seq) as mirrors
    from submitted
    where claim_key in (select balance.claim_key from balance) and action != 'void' and not adds_up
)

select negative.file_id, negative.record, bool_or(earlier.is_claims) as reverses_claim
from negative
inner join first_balance as earlier
    on
        (negative.claim_key, -negative.paid_amount) = (earlier.claim_key, earlier.amount)
        and negative.seq > earlier.seq and (earlier.is_claims or negative.line_number = earlier.line_number)
where negative.paid_amount < 0 and negative.is_repaid and not negative.mirrors
group by negative.file_id, negative.record;
analyze lump_sum;

-- One row for each payment, reversal or refund that is left once each submission is netted.
-- A negative line that mirrors a payment is a reversal, and takes that payment's line number. Within a submission the
-- two cancel, and a line that is there twice counts once, unless rows are transactions. Any other negative line is a
-- refund. A submission that only takes money back says nothing with its lines of zero.
create temporary table entry on commit drop as
with payment as (
    select
        claim_key, line_number, paid_amount as size, min(seq) as seq,
        (array_agg(coalesce(service, '') order by seq, record))[1] as service
    from submitted
    where paid_amount > 0 and action != 'void'
    group by claim_key, line_number, paid_amount
),

on_another_line as (
    select
        back.claim_key, back.line_number, -back.paid_amount as size, min(back.seq) as seq,
        coalesce(back.service, '') as service
    from submitted as back
    left join payment
        on
            (back.claim_key, back.line_number, -back.paid_amount)
            = (payment.claim_key, payment.line_number, payment.size) and back.seq >= payment.seq
    where back.paid_amount < 0 and payment.claim_key is null
    group by back.claim_key, back.line_number, back.paid_amount, back.service
),

numbered as (
    select *, row_number() over (partition by claim_key, size, service, is_payment order by seq, line_number) as nth
    from (
        select *, true as is_payment from payment
        union all
        select *, false from on_another_line
    ) as either
),

-- The first such reversal of an amount and service goes with the first payment of them, and so on.
renumbering as (
    select back.claim_key, back.line_number, back.size, back.service, paid.line_number as paid_line
    from numbered as back
    inner join numbered as paid using (claim_key, size, service, nth) -- noqa: ST07
    where paid.is_payment and not back.is_payment and paid.seq <= back.seq
),

renumbered as (
    select
        line.file_id, line.record, line.claim_key, line.seq, line.service, line.revenue_center, line.paid_date,
        line.adds_up, line.has_claim_amounts, line.action, line.paid_amount, lump_sum.reverses_claim,
        abs(line.paid_amount) as size,
        coalesce(line.paid_amount < 0, false) as is_negative,
        coalesce(renumbering.paid_line, line.line_number) as line_number,
        min(line.paid_amount) over submission < 0 and max(line.paid_amount) over submission <= 0 as only_takes_back
    from submitted as line
    left join lump_sum on (line.file_id, line.record) = (lump_sum.file_id, lump_sum.record)
    left join renumbering
        on
            (line.claim_key, line.line_number, -line.paid_amount, coalesce(line.service, ''))
            = (renumbering.claim_key, renumbering.line_number, renumbering.size, renumbering.service)
    where line.action != 'void'
    window submission as (partition by line.claim_key, line.seq)
),

counted as (
    select
        *,
        row_number() over (partition by claim_key, line_number, size, seq, is_negative order by record) as nth,
        count(*) filter (where is_negative) over in_submission as negatives,
        count(*) filter (where not is_negative) over in_submission as payments,
        record = max(record) over in_submission as is_last,
        count(*) filter (where not is_negative) over earlier > 0 as was_paid,
        max(paid_date) filter (where not is_negative) over earlier as last_paid_on
    from renumbered
    where is_negative or only_takes_back is not true
    window
        in_submission as (partition by claim_key, line_number, size, seq),
        earlier as (
            partition by claim_key, line_number, size order by seq range between unbounded preceding and 1 preceding
        )
),

compared as (
    select *, bool_or(was_paid and negatives > payments) over (partition by claim_key, seq) as is_news_only
    from counted
),

netted as (
    select
        *,
        (is_negative and was_paid and not adds_up) or reverses_claim is not null as is_reversal,
        is_negative or adds_up or action = 'late charge' as is_added,
        record = max(record) over (
            partition by claim_key, seq, line_number, service, revenue_center, case when is_negative then size end
        ) as is_newest
    from compared
    where
        nth > case when is_negative then payments else negatives end
        -- A payment that is sent again and then reversed is reversed, unless other reversals come without theirs.
        or (
            is_negative and is_last and negatives = payments and was_paid and not is_news_only
            and last_paid_on is not distinct from paid_date
        )
)

select
    file_id, record, claim_key, seq, line_number, size, paid_date, action, is_negative, is_reversal, is_added,
    reverses_claim, has_claim_amounts
from netted
where (is_newest or adds_up) and not (is_reversal and coalesce(paid_date < last_paid_on, false));
analyze entry;
