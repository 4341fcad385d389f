-- One row for each delivery with a roster. One that is marked FULL ends the enrolment of those whom it lacks: from
-- its first month if its rows are member-months, else from the start of the last month that it has reached. It ends
-- nobody's if a rejected row could be anyone's.
create temporary table roster_period on commit drop as
with period as (
    select
        delivered_on,
        bool_or(is_new) as is_new,
        bool_or(is_full_roster) and not bool_or(file_id in (select untraced.file_id from untraced)) as is_full,
        bool_and(coalesce(to_date = core.month_end(from_date), false)) as is_monthly,
        min(from_date) as first_day,
        least(max(received_on), max(coalesce(to_date, 'infinity'))) as last_day
    from delivered_span
    group by delivered_on
)

select *, core.month_of(case when is_monthly then first_day else last_day end) as lacking_from
from period;
analyze roster_period;
