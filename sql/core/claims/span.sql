-- One row for each span of a plan's enrolment. A row is a member-month in a file whose rows each have one date: as both
-- start and end, or as a start alone, if over a third of the rows have another in the next month.
with file as (
    select file_id, bool_and(to_date is not distinct from from_date) as is_daily, count(to_date) = 0 as has_no_ends
    from raw.eligibility
    group by file_id
),

start as (
    select
        file_id,
        lead(core.month_of(from_date)) over (partition by file_id, member_id, plan order by from_date)
        = core.month_end(from_date) + 1 as is_followed
    from raw.eligibility
    where file_id = any(array(select file.file_id from file where file.has_no_ends))
),

monthly as (
    select file_id from file
    where is_daily
    union
    select file_id from start
    group by file_id
    having count(*) filter (where is_followed) > count(*) / 3
)

select
    span.file_id, span.record, span.member_id, span.plan_member_id, span.data_source, span.payer, span.plan,
    span.birth_date, span.death_date, span.dual_status, span.attributes,
    case when monthly.file_id is null then span.from_date else core.month_of(span.from_date) end as from_date,
    case when monthly.file_id is null then span.to_date else core.month_end(span.from_date) end as to_date,
    nullif(span.sex, 'unknown') as sex,
    lower(span.race) as race,
    span.death_flag = 'yes' as is_dead,
    span.hospice_flag = 'yes' as in_hospice
from raw.eligibility as span
left join monthly on span.file_id = monthly.file_id;
