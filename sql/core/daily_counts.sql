-- Counts the versions that were added or taken away: claims by their last day of service and by the month of their
-- first, spans of enrolment by the day that they begin and the day after they end, and members by their known date.
insert into core.daily_count (source, measure, day, known_on, change)
with claim as (
    select known_on, replaced_on, from_date, to_date, sum(change) as change from claim_change
    where kind = 'claims'
    group by known_on, replaced_on, from_date, to_date
),

span as (
    select known_on, replaced_on, span, sum(change) as change from member_change, unnest(enrolment) as span
    group by known_on, replaced_on, span
),

counted (measure, day, known_on, replaced_on, change) as (
    select 'claims ended', to_date, known_on, replaced_on, change from claim
    union all
    select 'claims begun', core.month_of(from_date), known_on, replaced_on, change from claim
    union all
    select 'spans begun', coalesce(lower(span), '0001-01-01'), known_on, replaced_on, change from span
    union all
    select 'spans ended', upper(span), known_on, replaced_on, change from span
    union all
    select 'members known', known_on as day, known_on, replaced_on, change from member_change
)

select :source, counted.measure, counted.day, event.known_on, sum(event.change)
from counted
cross join
    lateral ( -- noqa: ST05
        values (counted.known_on, counted.change), (counted.replaced_on, -counted.change)
    ) as event (known_on, change)
where counted.day is not null and event.known_on is not null
group by counted.measure, counted.day, event.known_on
having sum(event.change) != 0;
