-- One row for each submission, which either restates its claim or changes only the lines that it names.
-- It restates if it is a void or a replacement, takes back the claim's total, opens a full resend, or has the claim's
-- first line again. But one that reverses a line, or follows a reversal that is not yet repaid, does not; nor do late
-- charges and transactions.
-- A claim that is restated in parts, over several files or paid dates of one delivery, is restated once.
create temporary table submission on commit drop as
with repaid as (
    select
        *,
        min(seq) filter (where not is_added) over (partition by claim_key, line_number order by seq desc) as repaid_in,
        max(seq) filter (where action = 'replacement' and not is_added) over (
            partition by claim_key, line_number order by seq range between unbounded preceding and 1 preceding
        ) as replaced_in
    from entry
),

content as (
    select
        claim_key,
        seq,
        min(line_number) filter (where not is_added) as first_line,
        max(replaced_in) as replaced_in,
        bool_or(reverses_claim) as reverses_claim,
        max(coalesce(repaid_in, 2147483647)) filter (where is_reversal) as reversed_until
    from repaid
    group by claim_key, seq
),

sent_as as (
    select
        claim_key, seq, max(day) as day, max(delivered_on) as delivered_on, max(action) as action,
        max(dated_on) as dated_on, max(file_id) as file_id, bool_or(is_full) as is_full,
        coalesce(min(paid_amount) < 0, false) as takes_back
    from submitted
    group by claim_key, seq
),

compared as (
    select
        *,
        reversed_until is not null as reverses,
        coalesce(max(reversed_until) over (claim rows unbounded preceding) >= seq, false) as follows_reversal,
        first_line = min(first_line) over (claim rows between unbounded preceding and 1 preceding) as has_first_line,
        first_line = min(first_line) over (delivery rows between unbounded preceding and 1 preceding) as is_second_time,
        replaced_in >= min(seq) over delivery as is_replaced_again,
        lag(action) over delivery is null as opens_delivery,
        coalesce(action = lag(action) over delivery, false) as continues,
        min(seq) over (partition by claim_key, delivered_on, day) as first_of_day
    from sent_as
    left join content using (claim_key, seq) -- noqa: ST07
    window
        claim as (partition by claim_key order by seq),
        delivery as (partition by claim_key, delivered_on order by seq)
)

select
    claim_key, seq, day, action, dated_on, file_id, takes_back,
    dense_rank() over (partition by claim_key order by day) as day_number,
    case
        when action = 'void' or reverses_claim then seq
        when reverses then null
        when is_full and opens_delivery then seq
        when first_line is null then null
        when action = 'replacement' then case when not continues or is_replaced_again then seq end
        when follows_reversal or has_first_line is not true then null
        when is_second_time then seq
        else first_of_day
    end as restates_from
from compared;
analyze submission;
