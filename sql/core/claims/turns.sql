-- The lines of tangled claims, each with its turn. A turn is the lines of one file, action and paid date.
-- Turns go by known date, paid date, originals first, then path. A correction with no paid date comes last.
with line as (
    select
        *,
        case
            when paid_date is null and action != 'original'
                then max(known_on) over (partition by counts_for, delivered_on)
            else known_on
        end as turn_on,
        coalesce(paid_date, case action when 'original' then date '-infinity' else date 'infinity' end) as paid_on,
        min(record) over (partition by counts_for, file_id, action, paid_date) as first_record
    from (:line_query) as line -- noqa: AL05
    where counts_for in (select claim_id from tangled)
)

select
    *,
    dense_rank() over (
        partition by counts_for order by turn_on, paid_on, action != 'original', precedence, first_record
    ) as turn
from line;
