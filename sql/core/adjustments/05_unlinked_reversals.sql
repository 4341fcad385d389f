-- A reversal that names nothing takes back the last payment of its amount, a claim's or a line's, that the member has
-- under the same natural key and that no other has taken back. One that finds none stays a claim of its own.
create temporary table reversal on commit drop as
with day as (
    select
        claim_key, min(claim_id) as claim_id, min(member_id) as member_id, bool_or(is_fill) as is_fill,
        min(natural_key) as natural_key, known_on, max(dated_on) as dated_on, -sum(paid_amount) as amount,
        max(paid_amount) <= 0 and min(paid_amount) < 0 and known_on = min(known_on) over (partition by claim_key)
            as only_takes_back
    from line
    where claim_key in (select back.claim_key from line as back where back.paid_amount < 0)
    group by claim_key, known_on
)

select claim_key, claim_id, member_id, is_fill, natural_key, known_on, dated_on, amount from day
where only_takes_back;
analyze reversal;

insert into moved
with paid as (
    select *, sum(paid_amount) over (partition by claim_key, natural_key, file_id, known_on, paid_date) as total
    from line
    where
        exists (select 1 from reversal) and paid_amount > 0
        and (member_id, natural_key) in (select reversal.member_id, reversal.natural_key from reversal)
),

payment as (
    select distinct on (claim_key, natural_key, paid_date, size.amount)
        claim_key, claim_id, member_id, is_fill, natural_key, known_on, dated_on, size.amount
    from paid
    cross join lateral (values (paid.paid_amount), (paid.total)) as size (amount) -- noqa: ST05
    order by claim_key, natural_key, paid_date, size.amount, known_on, dated_on
),

-- As brackets pair: a reversal and its payment are neighbours at one depth.
stacked as (
    select
        *,
        sum(change) over (
            partition by member_id, is_fill, natural_key, amount
            order by known_on, dated_on, -change, claim_id, claim_key
            rows unbounded preceding
        ) - least(change, 0) as depth
    from (
        select *, 1 as change from payment
        union all
        select *, -1 from reversal
    ) as event
),

paired as (
    select claim_key, change, lag(claim_key) over alike as payment_key, lag(claim_id) over alike as payment_id
    from stacked
    window alike as (
        partition by member_id, is_fill, natural_key, amount, depth
        order by known_on, dated_on, -change, claim_id, claim_key
    )
)

select line.file_id, line.record, paired.payment_key, paired.payment_id, line.member_id
from line
inner join paired on line.claim_key = paired.claim_key
where
    exists (select 1 from reversal)
    and paired.change < 0
    and paired.payment_key is not null
    and coalesce(line.paid_amount, 0) <= 0
    and not exists (select 1 from moved where (moved.file_id, moved.record) = (line.file_id, line.record));
analyze moved;
