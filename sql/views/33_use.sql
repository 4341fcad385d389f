-- One row for each claim, fill, stay and day of emergency care on the newest published date, in the month in which it
-- began.
create or replace view scores.use_of_care as
select
    source, member_id, core.month_of(from_date) as month, care_setting, coalesce(paid_amount, 0) as paid_amount,
    0 as admissions, 0 as hospital_days, 0 as emergency_visits, 0 as fills
from scores.newest_claim
union all
select source, member_id, core.month_of(filled_on), 'pharmacy', coalesce(cost, 0), 0, 0, 0, 1
from scores.newest_fill
union all
select
    edition.source, stay.member_id, core.month_of(cast(stay.admitted_at as date)), 'acute inpatient', 0,
    1, greatest(cast(stay.discharged_at as date) - cast(stay.admitted_at as date), 1), 0, 0
from scores.current as edition
inner join scores.stay as stay
    on edition.series_id = stay.series_id and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in)
union all
select source, member_id, core.month_of(from_date), 'emergency', 0, 0, 0, 1, 0
from scores.newest_claim
where
    claim_type != 'inpatient' and not is_denied and not is_late_charge
    and coalesce(is_emergency, core.has_emergency_visit(services))
group by source, member_id, from_date;

create or replace function core.days_of(month date) returns daterange language sql immutable parallel safe as $$
    select daterange(month, cast(month + interval '1 month' as date))
$$;

-- The months with a day of enrolment, up to the enrolment date.
create or replace function core.enrolled_months(enrolment datemultirange, enrolment_date date)
returns table (month date, days daterange) language sql immutable parallel safe rows 24 as $$
    select lower(days), days
    from
        generate_series(
            date_trunc('month', cast(lower(enrolment) as timestamp)),
            least(upper(enrolment), enrolment_date),
            interval '1 month'
        ) as first_day,
        daterange(cast(first_day as date), cast(first_day + interval '1 month' as date)) as days
    where enrolment && days
$$;

-- One row for the dollars of each month and care setting that arrived on one day and were replaced on another, if
-- ever. As on the timeline, a row of a table's first delivery counts from its own date.
create or replace view scores.paid_arrival as
with file as (
    select file_id, min(delivered_on) over (partition by source, raw_table) as history_until from ledger.live_file
),

-- Summed before any join, which would hide from the planner how many rows there are.
version as (
    select
        source, file_id, core.month_of(from_date) as month, care_setting, known_on, dated_on, replaced_on,
        sum(paid_amount) as paid_amount, min(to_date) as to_date
    from core.claim
    group by source, file_id, core.month_of(from_date), care_setting, known_on, dated_on, replaced_on
    union all
    select
        source, file_id, core.month_of(filled_on), 'pharmacy', known_on, dated_on, replaced_on, sum(cost),
        min(filled_on)
    from core.drug_fill
    group by source, file_id, core.month_of(filled_on), known_on, dated_on, replaced_on
),

dated as (
    select
        version.source, version.month, version.care_setting, version.paid_amount, version.to_date,
        case
            when version.known_on <= file.history_until then least(version.dated_on, version.known_on)
            else version.known_on
        end as arrived_on,
        case when version.replaced_on <= newest.as_of then version.replaced_on end as replaced_on
    from scores.newest as newest
    inner join version on newest.source = version.source and newest.as_of >= version.known_on
    left join file on version.file_id = file.file_id
    where version.month >= core.month_of(newest.data_date) - interval '27 months'
)

select
    source, month, care_setting, arrived_on, replaced_on, sum(paid_amount) as paid_amount,
    bool_or(arrived_on > to_date) as shows_lag
from dated
group by source, month, care_setting, arrived_on, replaced_on;

-- One row for each of the last 12 months and each care setting: the share of its dollars that should be in by now. That
-- is the share that the months 4 to 15 before it had at the same age, if their files tell when claims were paid.
create or replace view scores.completion as
with arrival as materialized (select * from scores.paid_arrival),

recent as materialized (
    select newest.source, cast(every.month as date) as month, latest.day - cast(every.month as date) as age
    from scores.newest as newest
    inner join (select source, max(arrived_on) as day from arrival group by source) as latest -- noqa: ST05
        on newest.source = latest.source
    cross join
        lateral generate_series(
            core.month_of(newest.data_date) - interval '11 months', newest.data_date, interval '1 month'
        ) as every (month)
)

select
    recent.source,
    recent.month,
    arrival.care_setting,
    coalesce(
        sum(arrival.paid_amount) filter (
            where core.in_force(arrival.arrived_on, arrival.replaced_on, arrival.month + recent.age)
        ),
        0
    ) / nullif(sum(arrival.paid_amount) filter (where arrival.replaced_on is null), 0) as share
from recent
inner join arrival
    on
        recent.source = arrival.source
        and arrival.month between recent.month - interval '15 months' and recent.month - interval '4 months'
group by recent.source, recent.month, arrival.care_setting
having avg(cast(arrival.shows_lag as integer)) > 0.5;
