-- One row for each new delivery and each way in which its rows can contradict the conventions in force: how many do,
-- out of how many that could, and how many would be put down to chance.
with priced as (
    select
        delivered_on, sender, claim_type, has_claim_amounts,
        count(*) as claims,
        count(nullif(repeats, 0)) as repeating,
        sum(repeats) as repeats,
        count(*) filter (where amounts_differ) as differing
    from sent
    where is_new and is_plain and has_unlike_lines and not is_fill and not is_line_priced
    group by delivered_on, sender, claim_type, has_claim_amounts
),

sent_again as (
    select
        delivered_on, row_kind, action, is_new, paid_amount,
        lag(paid_amount) over same_line as paid_before,
        file_id = lag(file_id) over same_line as is_in_same_file
    from submitted
    where action in ('original', 'replacement') and paid_amount != 0
    window same_line as (partition by claim_key, line_number, service order by seq, record)
),

changed as (
    select
        delivered_on, row_kind, count(*) as lines,
        count(*) filter (where action = 'original' and paid_amount <= paid_before / 3) as small,
        count(*) filter (where action = 'original' and paid_amount <= paid_before / 3 and is_in_same_file)
            as small_in_file,
        count(*) filter (where action = 'replacement' and paid_amount >= paid_before * 2 / 3) as whole
    from sent_again
    where is_new and paid_amount > 0 and paid_before > 0 and (paid_amount != paid_before or action = 'replacement')
    group by delivered_on, row_kind
)

-- Facilities are often paid by the claim, and clinicians seldom, so a few of theirs prove nothing; nor do a few of a
-- payer whose earlier claims have lines of different amounts.
select
    delivered_on, 'repeated totals' as kind, core.claim_form(claim_type) as form, repeating as observed,
    claims as rows_checked,
    case
        when repeating <= claims * 0.3 or repeats < case when claim_type = 'professional' then 10 else 2 end then claims
        when repeating >= 5 then claims * 0.3
        when exists (
            select 1 from core.claim as claim
            inner join core.claim_line as line using (source, claim_key, known_on) -- noqa: ST07
            where
                (source, claim.claim_type) = (:source, priced.claim_type) and known_on < priced.delivered_on
                and lower(claim.data_source) is not distinct from priced.sender
            group by claim_key, known_on
            having min(nullif(line.paid_amount, 0)) < max(line.paid_amount)
        ) then claims
        else claims * 0.3
    end as allowed
from priced
where not has_claim_amounts
union all
select delivered_on, 'line amounts', core.claim_form(claim_type), differing, claims, claims * 0.05 from priced
where has_claim_amounts
union all
select
    delivered_on, 'top-ups', null, small, lines,
    case when small >= 10 or small_in_file > lines / 2.0 then lines / 2.0 else lines end
from changed
where row_kind is null
union all
select delivered_on, 'whole replacements', null, whole, lines, greatest(lines / 2.0, 2) from changed
where row_kind = 'transactions'
union all
select
    delivered_on,
    'paid though denied',
    null,
    count(*) filter (where is_paid_though_denied),
    count(*),
    greatest(count(*) / 2.0, 5)
from sent
where is_new
group by delivered_on;
