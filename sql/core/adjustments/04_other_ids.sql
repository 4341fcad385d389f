-- One row for each row that counts towards a claim with another id.
-- Where rows are transactions, those that name a claim count towards it.
create temporary table moved on commit drop as
select
    line.file_id, line.record,
    chain.first_key as claim_key, chain.first_id as claim_id, chain.first_member_id as member_id
from linked_row as line
inner join chain on line.claim_key = chain.claim_key
where chain.is_part and line.known_on >= chain.linked_on;

-- So does a reversal that names one: all of it if its own id pays nothing, else the lines that mirror that claim's.
insert into moved
with paid as (
    select claim_key, amount, min(known_on) as known_on from linked_row
    where amount > 0
    group by claim_key, amount
),

paying as (
    select claim_key, min(known_on) as known_on from paid
    group by claim_key
)

select line.file_id, line.record, chain.named_key, chain.named_id, chain.named_member_id
from linked_row as line
inner join chain on line.claim_key = chain.claim_key
left join paying on line.claim_key = paying.claim_key and chain.known_on >= paying.known_on
left join paid as own on (line.claim_key, -line.amount) = (own.claim_key, own.amount) and chain.known_on >= own.known_on
left join paid as mirrored
    on (chain.named_key, -line.amount) = (mirrored.claim_key, mirrored.amount) and chain.known_on >= mirrored.known_on
where
    not chain.is_part and chain.linked_on = chain.known_on and line.action != 'void' and coalesce(line.amount, 0) <= 0
    and case
        when paying.claim_key is null then not chain.is_ending
        else mirrored.claim_key is not null and own.claim_key is null
    end;
analyze moved;

create temporary view line as
select
    coalesce(moved.claim_key, line.claim_key) as claim_key,
    coalesce(moved.claim_id, line.claim_id) as claim_id,
    coalesce(moved.member_id, line.member_id) as member_id,
    coalesce(line.natural_key, concat(line.provider_id, ' ', line.from_date)) as natural_key,
    line.amount as paid_amount,
    line.paid_amount > line.amount as is_paid_though_denied,
    :other_columns,
    line.delivered_on, line.known_on, line.dated_on, line.precedence, line.is_new, line.is_full, line.is_fill,
    line.adds_up, line.row_kind, line.has_claim_amounts, line.is_line_priced, line.action, line.row_digest
from identified as line
left join moved on (line.file_id, line.record) = (moved.file_id, moved.record);

-- A reversal that names nothing takes back the last payment of its amount, a claim's or a line's, that the member has
-- under the same natural key and that no other has taken back. One that finds none stays a claim of its own.
create temporary table same_visit on commit drop as
select
    file_id, record, claim_key, claim_id, member_id, is_fill, natural_key, known_on, dated_on, paid_date, paid_amount,
    min(known_on) over (partition by claim_key) as first_on
from line
where (member_id, natural_key) in (select back.member_id, back.natural_key from line as back where back.paid_amount < 0);
analyze same_visit;

insert into moved
with reversal as (
    select
        claim_key, min(claim_id) as claim_id, min(member_id) as member_id, bool_or(is_fill) as is_fill,
        min(natural_key) as natural_key, known_on, max(dated_on) as dated_on, -sum(paid_amount) as amount
    from same_visit
    where known_on = first_on
    group by claim_key, known_on
    having max(paid_amount) <= 0 and min(paid_amount) < 0
),

payment as (
    select distinct on (claim_key, paid_date, size.amount)
        claim_key, claim_id, member_id, is_fill, natural_key, known_on, dated_on, size.amount
    from (
        select *, sum(paid_amount) over (partition by claim_key, file_id, known_on, paid_date) as total from same_visit
        where paid_amount > 0
    ) as paid
    cross join lateral (values (paid.paid_amount), (paid.total)) as size (amount) -- noqa: ST05
    order by claim_key, paid_date, size.amount, known_on, dated_on, natural_key
),

-- As brackets pair: a reversal and its payment are neighbours at one depth.
stacked as (
    select
        *,
        sum(change) over (
            partition by member_id, is_fill, natural_key, amount order by known_on, dated_on, -change, claim_id, claim_key
            rows unbounded preceding
        ) - least(change, 0) as depth
    from (select *, 1 as change from payment union all select *, -1 from reversal) as event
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
from same_visit as line
inner join paired on line.claim_key = paired.claim_key
where
    paired.change < 0 and paired.payment_key is not null and coalesce(line.paid_amount, 0) <= 0
    and not exists (select 1 from moved where (moved.file_id, moved.record) = (line.file_id, line.record));
analyze moved;
