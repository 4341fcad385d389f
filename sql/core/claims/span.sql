-- One row for each span of a plan's enrolment. In a file whose rows each have one date, a row is a member-month.
with monthly as (
    select file_id from raw.eligibility
    group by file_id
    having bool_and(to_date is not distinct from from_date)
)

select
    span.file_id, span.record, span.member_id, span.plan_member_id, span.data_source, span.payer, span.plan,
    span.birth_date, span.death_date, span.dual_status, span.attributes,
    case when monthly.file_id is null then span.from_date else core.month_of(span.from_date) end as from_date,
    case when monthly.file_id is null then span.to_date else core.month_end(span.to_date) end as to_date,
    nullif(span.sex, 'unknown') as sex,
    lower(span.race) as race,
    span.death_flag = 'yes' as is_dead,
    span.hospice_flag = 'yes' as in_hospice
from raw.eligibility as span
left join monthly on span.file_id = monthly.file_id;
