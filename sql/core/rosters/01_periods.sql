-- One row for each delivery with a roster, and the period that it speaks for. That of a roster of member-months is the
-- months in which it lists at least half as many members as in its fullest; a row for another month only adds.
-- A roster is of the past if an earlier one has rows that start after its last date.
-- One that is marked FULL ends the enrolment of those whom it lacks: from its first month if its rows are
-- member-months, else from the start of the last month that it has reached. It ends nobody's if a rejected row could
-- be anyone's.
create temporary table roster_period on commit drop as
with start as (
    select
        delivered_on, from_date, sender, count(*) as spans, max(received_on) as received_on,
        bool_or(is_full_roster) as is_full, bool_or(file_id in (select untraced.file_id from untraced)) as has_untraced,
        bool_and(coalesce(to_date = core.month_end(from_date), false)) as is_monthly,
        max(greatest(from_date, coalesce(to_date, 'infinity'))) as last_date
    from delivered_span
    group by delivered_on, from_date, sender
),

weighed as (
    select
        *,
        not bool_and(is_monthly) over roster or 2 * spans >= max(spans) over (partition by delivered_on, sender)
            as is_in_period
    from start
    window roster as (partition by delivered_on)
),

period as (
    select
        delivered_on,
        bool_or(is_full) and not bool_or(has_untraced) as is_full,
        bool_and(is_monthly) as is_monthly,
        case when count(sender) = count(*) then array_agg(distinct sender) end as senders,
        min(from_date) filter (where is_in_period) as first_day,
        least(max(received_on), max(last_date)) as last_day,
        max(last_date) as last_date,
        max(least(max(from_date), max(received_on))) over (
            order by delivered_on nulls first rows between unbounded preceding and 1 preceding
        ) as reached_before,
        range_agg(daterange(from_date, nullif(last_date, 'infinity'), '[]')) filter (where is_in_period) as listed
    from weighed
    group by delivered_on
)

select
    delivered_on, is_full, is_monthly, senders, first_day, last_day, reached_before,
    coalesce(delivered_on, date '0001-01-01') as known_on,
    core.month_of(case when is_monthly then first_day else last_day end) as lacking_from,
    case when is_monthly then listed else datemultirange(daterange(null, null)) end
    + datemultirange(daterange(last_day, null))
    - datemultirange(case when reached_before > last_date then daterange(last_date + 1, null) else 'empty' end) as days
from period;
analyze roster_period;
