-- One row for each claim and delivery with news of it. A delivery that repeats a claim cell for cell has none. A full
-- resend voids each claim of its payer that it lacks within its range, unless a rejected line belongs to that claim or
-- replaces it.
create temporary table sent on commit drop as
select
    claim_key,
    delivered_on,
    min(claim_id) as claim_id,
    bool_or(is_fill) as is_fill,
    bool_or(is_full) as is_full,
    min(known_on) as known_on,
    min(from_date) as from_date,
    max(to_date) as to_date,
    bit_xor(row_digest) as digest,
    -- Payments only, known on one day, with no line number twice. The bits spare a sort.
    count(*) = bit_count(cast(bit_or(cast(1 as bigint) << mod(line_number, 64)) as bit(64)))
    and min(known_on) = max(known_on)
    and min(action) = max(action)
    and max(action) != 'void'
    and coalesce(min(paid_amount), 0) >= 0 as is_plain,
    -- The rest is for the checks of conventions.
    bool_or(is_new) as is_new,
    min(sender) as sender,
    min(claim_type) as claim_type,
    bool_or(has_claim_amounts) as has_claim_amounts,
    bool_or(is_line_priced) as is_line_priced,
    bool_or(is_paid_though_denied) as is_paid_though_denied,
    count(*) > 1 and max(paid_amount) > 0
    and coalesce(
        min(service) < max(service) or min(revenue_center) < max(revenue_center) or count(service) < count(*), false
    )
        as has_unlike_lines,
    case when min(nullif(paid_amount, 0)) = max(paid_amount) then count(nullif(paid_amount, 0)) - 1 end as repeats,
    min(nullif(paid_amount, 0)) < max(paid_amount) as amounts_differ
from line
group by claim_key, delivered_on;
analyze sent;

create temporary table lacked on commit drop as
with gap as (
    select *, lead(known_on) over (partition by claim_key order by known_on, delivered_on nulls first) as next_on
    from sent
    where exists (select 1 from core.resend where resend.source = :source)
)

select gap.claim_key, gap.delivered_on as after, min(resend.delivered_on) as known_on
from gap
inner join core.resend as resend
    on
        gap.is_fill = resend.is_fill and coalesce(gap.sender = resend.sender, true)
        and gap.known_on < resend.delivered_on and coalesce(gap.next_on > resend.delivered_on, true)
        and gap.from_date >= resend.first_start and gap.to_date between resend.first_end and resend.last_end
where
    resend.source = :source
    and not exists (
        select 1 from rejected cross join lateral unnest(array[rejected.unit, rejected.link]) as spared (claim_id)
        where (rejected.delivered_on, spared.claim_id) = (resend.delivered_on, gap.claim_id)
    )
group by gap.claim_key, gap.delivered_on;
analyze lacked;

-- Nearly every claim is sent one way only, plainly, and its lines count as they are. The rest are adjusted.
create temporary table news on commit drop as
with compared as (
    select
        sent.*,
        lacked.claim_key is not null as is_lacked,
        sent.is_plain and lag(sent.is_plain and lacked.claim_key is null) over claim
        and sent.digest = lag(sent.digest) over claim
        -- A full resend also says that the claim has no other lines.
        and (not sent.is_full or lag(sent.is_full) over claim or sent.digest = first_value(sent.digest) over claim)
            as is_repeat
    from sent
    left join lacked on sent.claim_key = lacked.claim_key and sent.delivered_on is not distinct from lacked.after
    window claim as (partition by sent.claim_key order by sent.known_on, sent.delivered_on nulls first)
),

judged as (
    select
        *,
        count(*) filter (where is_repeat is not true) over claim > 1 or bool_or(is_lacked or not is_plain) over claim
            as is_adjusted
    from compared
    window claim as (partition by claim_key)
)

select claim_key, coalesce(delivered_on, date '0001-01-01') as delivery, digest, is_adjusted
from judged
where is_adjusted or is_repeat is not true;
analyze news;

create temporary table adjusted on commit drop as
select * from line
where claim_key in (select news.claim_key from news where news.is_adjusted);
analyze adjusted;
