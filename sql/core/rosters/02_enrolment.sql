-- One row for each member and delivery with news of their enrolment. A roster speaks for its own period: it changes a
-- member's enrolment in a plan from its earliest date for them on, and leaves what came before. Plans add up, and a row
-- that names no plan stands for any. Of one span in two files of a delivery, the later path counts.
create temporary table enrolment on commit drop as
with span as (
    select
        member_id, known_on, from_date, to_date, precedence,
        coalesce(plan, payer) as plan_name,
        concat_ws('/', data_source, payer, plan) as plan_key,
        max(precedence) over (partition by member_id, known_on, data_source, payer, plan, from_date) as last_path
    from span_to_build
),

roster as (
    select
        member_id, known_on, plan_key, max(plan_name) as plan_name, min(from_date) as first_day,
        range_agg(case when to_date < from_date then 'empty' else daterange(from_date, to_date, '[]') end) as spans
    from span
    where precedence = last_path
    group by member_id, known_on, plan_key
),

member_plan as (
    select member_id, plan_key, max(plan_name) as plan_name, min(known_on) as first_on from roster
    group by member_id, plan_key
),

named as (
    select
        member_id, known_on, min(first_day) as first_day, min(first_day) filter (where plan_key = '') as any_plan_from
    from roster
    group by member_id, known_on
),

member_day as (
    select member_id, known_on from named
    union
    select member_plan.member_id, period.delivered_on
    from member_plan
    inner join roster_period as period on member_plan.first_on < period.delivered_on and period.is_full
    where
        not exists (
            select 1 from rejected
            where (rejected.delivered_on, rejected.unit) = (period.delivered_on, member_plan.member_id)
        )
),

by_plan as (
    select
        member_day.member_id,
        member_day.known_on,
        member_plan.plan_name,
        core.after_rosters(
            coalesce(
                roster.first_day,
                case when member_plan.plan_key = '' then named.first_day else named.any_plan_from end,
                period.lacking_from,
                'infinity'
            ),
            coalesce(roster.spans, '{}')
        ) over (partition by member_day.member_id, member_plan.plan_key order by member_day.known_on) as spans
    from member_day
    inner join
        member_plan
        on member_day.member_id = member_plan.member_id and member_day.known_on >= member_plan.first_on
    left join roster
        on
            (member_day.member_id, member_day.known_on, member_plan.plan_key)
            = (roster.member_id, roster.known_on, roster.plan_key)
    left join named on (member_day.member_id, member_day.known_on) = (named.member_id, named.known_on)
    left join roster_period as period on member_day.known_on = period.delivered_on and period.is_full
)

select
    member_id,
    known_on,
    core.united(spans) as enrolment,
    jsonb_agg(jsonb_build_object('plan', plan_name, 'spans', spans) order by plan_name, spans) filter (
        where plan_name is not null
    ) as plans
from by_plan
group by member_id, known_on;
analyze enrolment;
