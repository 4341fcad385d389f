-- One row for each member and delivery with news of their enrolment. A roster speaks for its own period: it changes a
-- member's enrolment in a plan from its earliest date for them on, and leaves what came before. One of the past also
-- leaves what came after, unless it ends a span that had run on. Plans add up, and a blank in a plan's name stands for
-- any. Of one span in two files of a delivery, the later path counts.
create temporary table enrolment on commit drop as
with span as (
    select
        member_id, known_on, from_date, to_date, precedence,
        coalesce(plan, payer) as plan_name,
        jsonb_strip_nulls(jsonb_build_object('sender', sender, 'payer', lower(payer), 'plan', lower(plan))) as plan_key,
        max(precedence) over (partition by member_id, known_on, sender, payer, plan, from_date) as last_path
    from span_to_build
),

roster as (
    select
        member_id, known_on, plan_key, max(plan_name) as plan_name, min(from_date) as first_day,
        max(greatest(from_date, to_date)) as last_day,
        range_agg(case when to_date < from_date then 'empty' else daterange(from_date, to_date, '[]') end) as spans,
        range_agg(case when to_date < from_date then 'empty' else daterange(from_date, to_date) end) as runs_on
    from span
    where precedence = last_path
    group by member_id, known_on, plan_key
),

spoken as (
    select
        roster.member_id, roster.known_on, roster.plan_key, roster.spans,
        datemultirange(daterange(roster.first_day, null)) * case
            when not period.is_monthly and core.united(roster.runs_on) over earlier @> roster.last_day then '{(,)}'
            else period.days
        end as days
    from roster
    inner join roster_period as period on roster.known_on = period.known_on
    window earlier as (
        partition by roster.member_id order by roster.known_on groups between unbounded preceding and 1 preceding
    )
),

member_plan as (
    select member_id, plan_key, max(plan_name) as plan_name, min(known_on) as first_on from roster
    group by member_id, plan_key
),

listed as (
    select
        member_plan.member_id, member_plan.plan_key, spoken.known_on, core.united(spoken.days) as days,
        core.united(spoken.spans) filter (where spoken.plan_key = member_plan.plan_key) as spans
    from member_plan
    inner join spoken on member_plan.member_id = spoken.member_id
    where member_plan.plan_key || spoken.plan_key = spoken.plan_key || member_plan.plan_key -- no cell disagrees
    group by member_plan.member_id, member_plan.plan_key, spoken.known_on
),

member_day as (
    select member_id, known_on from roster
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
            coalesce(listed.days, period.days - datemultirange(daterange(null, period.lacking_from)), '{}'),
            coalesce(listed.spans, '{}')
        ) over (partition by member_day.member_id, member_plan.plan_key order by member_day.known_on) as spans
    from member_day
    inner join
        member_plan
        on member_day.member_id = member_plan.member_id and member_day.known_on >= member_plan.first_on
    left join listed
        on
            (member_day.member_id, member_day.known_on, member_plan.plan_key)
            = (listed.member_id, listed.known_on, listed.plan_key)
    left join roster_period as period
        on
            member_day.known_on = period.delivered_on and period.is_full
            and coalesce(member_plan.plan_key ->> 'sender' = any(period.senders), true)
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
