-- One row for each row of an adjusted claim, numbered by its submission: the rows of one file, paid date and frequency
-- code. Submissions go by known date, paid date, originals first, then path. A correction with no paid date comes last.
-- A frequency code belongs to the claim on whichever line it stands, unless that line is also there without it.
create temporary table submitted on commit drop as
with beside as (
    select
        *,
        bool_or(action = 'original') over same_line and bool_or(action in ('replacement', 'void')) over same_line
            as has_two_versions
    from adjusted
    window same_line as (partition by claim_key, delivered_on, paid_date, line_number)
),

coded as (
    select
        file_id, record, claim_key, line_number, service, revenue_center, paid_amount, paid_date, delivered_on,
        known_on, dated_on, precedence, is_full, adds_up, has_claim_amounts, row_kind, is_new, is_moved,
        case
            when action = 'original' and not bool_or(has_two_versions) over batch
                then coalesce(max(action) filter (where action in ('replacement', 'void')) over batch, action)
            else action
        end as action
    from beside
    window batch as (partition by claim_key, delivered_on, paid_date)
),

placed as (
    select
        *,
        action in ('replacement', 'void') as is_correction,
        greatest(known_on, case
            when paid_date is not null then null
            when action = 'original' then max(known_on) filter (where not is_moved) over submission
            else max(known_on) filter (where not is_moved) over (partition by claim_key, delivered_on)
        end) as day,
        min(record) over submission as first_record
    from coded
    window submission as (partition by claim_key, file_id, paid_date, action)
),

with_resends as (
    select
        file_id, record, claim_key, line_number, service, revenue_center, paid_amount, paid_date, delivered_on, day,
        dated_on, precedence, is_full, adds_up, has_claim_amounts, row_kind, is_new, action, is_correction, first_record
    from placed
    union all
    select
        null, null, claim_key, null, null, null, null, null, known_on, known_on as day,
        null, null, true, false, false, null, false, 'void', true, null
    from lacked
)

select
    *,
    dense_rank() over (
        partition by claim_key
        order by
            day, coalesce(paid_date, case when action = 'original' then date '-infinity' else date 'infinity' end),
            is_correction, precedence, first_record
    ) as seq
from with_resends;
analyze submitted;
