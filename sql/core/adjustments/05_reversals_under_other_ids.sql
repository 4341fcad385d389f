-- A reversal under an id of its own takes back the last payment of its amount, a claim's or a line's, that the member
-- has under the same natural key and that no other has taken back. But the first to name a claim goes to that claim,
-- and so does any that finds no payment, unless the claim has been replaced. One with neither stays a claim of its own.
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

select
    day.claim_key, day.claim_id, day.member_id, day.is_fill, day.natural_key, day.known_on, day.dated_on, day.amount,
    chain.named_id
from day
left join chain on (day.claim_key, day.known_on) = (chain.claim_key, chain.linked_on) and chain.is_first
where day.only_takes_back;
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

-- On one day, reversals come before the payments that follow them, unless there is no earlier payment to take back.
event as (
    select
        *,
        row_number() over (
            partition by member_id, is_fill, natural_key, amount
            order by
                known_on, dated_on,
                case when change > 0 then 0 when is_later then -1 when named_id is null then 1 else 0 end,
                coalesce(named_id, claim_id), -change, claim_key
        ) as place
    from (
        select
            *,
            rank() over (partition by member_id, is_fill, natural_key, amount order by known_on, dated_on) > 1
                as is_later
        from (
            select *, null as named_id, 1 as change from payment
            union all
            select *, -1 from reversal
        ) as either
    ) as dated
),

-- As brackets pair: a reversal and its payment are neighbours at one depth.
stacked as (
    select
        *,
        sum(change) over (partition by member_id, is_fill, natural_key, amount order by place) - least(change, 0)
            as depth
    from event
),

paired as (
    select claim_key, change, named_id, lag(claim_key) over alike as payment_key, lag(claim_id) over alike as payment_id
    from stacked
    window alike as (partition by member_id, is_fill, natural_key, amount, depth order by place)
)

select line.file_id, line.record, paired.payment_key, paired.payment_id, line.member_id
from line
inner join paired on line.claim_key = paired.claim_key
where
    exists (select 1 from reversal) and paired.change < 0 and paired.payment_key is not null
    and paired.named_id is null and coalesce(line.paid_amount, 0) <= 0
    and not exists (select 1 from moved where (moved.file_id, moved.record) = (line.file_id, line.record));

-- Under an id that also pays, only the lines that mirror a payment go to it: the named claim's, or else another's in
-- the chain.
insert into moved
with paid as (
    select claim_key, claim_id, member_id, amount, min(known_on) as known_on from linked_row
    where amount > 0
    group by claim_key, claim_id, member_id, amount
),

paying as (
    select claim_key, min(known_on) as known_on from paid
    group by claim_key
),

paid_in_chain as (
    select distinct on (chain.first_key, paid.amount)
        chain.first_key, paid.amount, paid.claim_key, paid.claim_id, paid.member_id,
        greatest(paid.known_on, chain.linked_on) as known_on
    from paid
    inner join chain on paid.claim_key = chain.claim_key
    order by chain.first_key, paid.amount, known_on, paid.claim_key
)

select
    line.file_id, line.record, coalesce(other.claim_key, chain.named_key), coalesce(other.claim_id, chain.named_id),
    coalesce(other.member_id, chain.named_member_id)
from linked_row as line
inner join chain on line.claim_key = chain.claim_key
left join paying on line.claim_key = paying.claim_key and chain.known_on >= paying.known_on
left join paid as own on (line.claim_key, -line.amount) = (own.claim_key, own.amount) and chain.known_on >= own.known_on
left join paid as mirrored
    on (chain.named_key, -line.amount) = (mirrored.claim_key, mirrored.amount) and chain.known_on >= mirrored.known_on
left join paid_in_chain as other
    on
        (chain.first_key, -line.amount) = (other.first_key, other.amount) and chain.known_on >= other.known_on
        and mirrored.claim_key is null
where
    not chain.is_part and chain.linked_on = chain.known_on and line.known_on >= chain.linked_on
    and line.action != 'void' and coalesce(line.amount, 0) <= 0
    and not exists (select 1 from moved where (moved.file_id, moved.record) = (line.file_id, line.record))
    and case
        when paying.claim_key is null then not chain.is_ending and not chain.follows_ending
        else coalesce(mirrored.claim_key, other.claim_key) is not null and own.claim_key is null
    end;
analyze moved;
