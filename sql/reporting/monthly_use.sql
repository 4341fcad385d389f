-- One row for each month, care setting and plan. Every setting has a row wherever there are member-months, so rates add
-- up across settings. Dollars outside enrolment stand in rows with no plan.
create or replace view reporting.monthly_use_by_plan as
with joined as (
    select
        care.*, member.plans,
        coalesce(member.enrolment && core.days_of(care.month) and care.month <= member.enrolment_date, false)
            as is_enrolled
    from scores.use_of_care as care
    left join scores.newest_member as member on (care.source, care.member_id) = (member.source, member.member_id)
),

-- Naming a month's plans is slow, so it is done once for all members who have the same ones.
placed as materialized (
    select
        source, month, care_setting, is_enrolled, coalesce(core.plans_during(plans, core.days_of(month)), '') as plan,
        sum(paid_amount) as paid_amount, cast(sum(admissions) as integer) as admissions,
        cast(sum(hospital_days) as integer) as hospital_days, cast(sum(emergency_visits) as integer) as emergency_visits
    from joined
    group by source, month, care_setting, is_enrolled, plans
),

used as materialized (
    select
        source, month, care_setting, case when is_enrolled then plan else '' end as plan,
        sum(paid_amount) filter (where is_enrolled) as paid_amount,
        sum(paid_amount) filter (where not is_enrolled) as unenrolled_amount,
        sum(admissions) filter (where is_enrolled) as admissions,
        sum(hospital_days) filter (where is_enrolled) as hospital_days,
        sum(emergency_visits) filter (where is_enrolled) as emergency_visits
    from placed
    group by source, month, care_setting, case when is_enrolled then plan else '' end
),

settings as (
    select distinct source, care_setting, min(month) over (partition by source) as first_month from used
),

alike as (
    select source, enrolment, enrolment_date, plans, count(*) as members from scores.newest_member
    group by source, enrolment, enrolment_date, plans
),

-- Rosters often reach back years before the first claim, and those are not months without cost.
exposure as (
    select
        alike.source, every.month, coalesce(core.plans_during(alike.plans, every.days), '') as plan,
        cast(sum(alike.members) as bigint) as member_months
    from alike
    inner join (select distinct source, first_month from settings) as begun on alike.source = begun.source -- noqa: ST05
    cross join
        lateral core.enrolled_months(
            alike.enrolment * datemultirange(daterange(begun.first_month, null)), alike.enrolment_date
        ) as every
    group by alike.source, every.month, coalesce(core.plans_during(alike.plans, every.days), '')
),

cell as (
    select
        source, month, care_setting, plan,
        coalesce(exposure.member_months, 0) as member_months,
        coalesce(used.paid_amount, 0) as paid_amount,
        coalesce(used.unenrolled_amount, 0) as unenrolled_amount,
        coalesce(used.admissions, 0) as admissions,
        coalesce(used.hospital_days, 0) as hospital_days,
        coalesce(used.emergency_visits, 0) as emergency_visits
    from exposure
    inner join settings using (source) -- noqa: ST07
    full join used using (source, month, care_setting, plan) -- noqa: ST07
)

select
    cell.source,
    cell.month,
    cell.care_setting,
    nullif(cell.plan, '') as plan,
    cell.member_months,
    cell.paid_amount,
    round(cell.paid_amount / nullif(cell.member_months, 0), 2) as pmpm,
    run_out.is_complete,
    round(completion.share, 3) as completion,
    estimate.amount as estimated_amount,
    round(estimate.amount / nullif(cell.member_months, 0), 2) as estimated_pmpm,
    cell.unenrolled_amount,
    cell.admissions,
    cell.hospital_days,
    cell.emergency_visits,
    round(12000.0 * cell.admissions / nullif(cell.member_months, 0), 1) as admissions_per_1000,
    round(12000.0 * cell.hospital_days / nullif(cell.member_months, 0), 1) as days_per_1000,
    round(12000.0 * cell.emergency_visits / nullif(cell.member_months, 0), 1) as emergency_visits_per_1000,
    newest.as_of
from cell
inner join scores.newest as newest on cell.source = newest.source and newest.data_date is not null
inner join ledger.source_state as state on cell.source = state.source
cross join
    lateral ( -- noqa: ST05
        select core.month_end(cell.month) + state.run_out_days <= newest.data_date as is_complete
    ) as run_out
left join scores.completion as completion
    on (cell.source, cell.month, cell.care_setting) = (completion.source, completion.month, completion.care_setting)
cross join lateral ( -- noqa: ST05
    select case
        when completion.share >= 0.25 then round(cell.paid_amount / completion.share, 2)
        when completion.share is null and run_out.is_complete then cell.paid_amount
    end as amount
) as estimate;

-- The same over all plans.
create or replace view reporting.monthly_use as
select
    source,
    month,
    care_setting,
    cast(sum(member_months) as bigint) as member_months,
    sum(paid_amount) as paid_amount,
    round(sum(paid_amount) / nullif(sum(member_months), 0), 2) as pmpm,
    is_complete,
    completion,
    sum(estimated_amount) as estimated_amount,
    round(sum(estimated_amount) / nullif(sum(member_months), 0), 2) as estimated_pmpm,
    sum(unenrolled_amount) as unenrolled_amount,
    cast(sum(admissions) as bigint) as admissions,
    cast(sum(hospital_days) as bigint) as hospital_days,
    cast(sum(emergency_visits) as bigint) as emergency_visits,
    round(12000 * sum(admissions) / nullif(sum(member_months), 0), 1) as admissions_per_1000,
    round(12000 * sum(hospital_days) / nullif(sum(member_months), 0), 1) as days_per_1000,
    round(12000 * sum(emergency_visits) / nullif(sum(member_months), 0), 1) as emergency_visits_per_1000,
    as_of
from reporting.monthly_use_by_plan
group by source, month, care_setting, is_complete, completion, as_of;

select scores.describe(
    'reporting.monthly_use', 'One row for each month and care setting. Rates add up across a month''s settings.',
    'source', 'The family of files.',
    'month', 'The first day of the month in which the care began.',
    'care_setting', 'As in reporting.claim, or pharmacy.',
    'member_months', 'Members with a day of enrolment in the month. It repeats on each setting''s row.',
    'paid_amount', 'Dollars paid so far for those members.',
    'pmpm', 'paid_amount per member-month.',
    'is_complete', 'Whether the month and the source''s run-out had passed by the data date.',
    'completion',
    'The share of their dollars that earlier months had at this one''s age. Only for the last 12 months, and only '
    'where paid dates or deliveries show the lag.',
    'estimated_amount',
    'paid_amount over completion; in a complete month without one, paid_amount. Empty while under a quarter is in.',
    'estimated_pmpm', 'estimated_amount per member-month.',
    'unenrolled_amount',
    'Dollars for people with no enrolment in the month. With paid_amount it adds up to reporting.claim and fill.',
    'admissions', 'Acute stays that began in the month, on the row for acute inpatient.',
    'hospital_days', 'The nights of those stays, and at least one each.',
    'emergency_visits', 'Members'' days with emergency care other than an admission''s, on the row for emergency.',
    'admissions_per_1000', 'Admissions per 1,000 members a year.',
    'days_per_1000', 'Hospital days per 1,000 members a year.',
    'emergency_visits_per_1000', 'Emergency visits per 1,000 members a year.',
    'as_of', 'The date of the run.'
);

select scores.describe_like('reporting.monthly_use_by_plan', 'reporting.monthly_use');
select scores.describe(
    'reporting.monthly_use_by_plan', 'One row for each month, care setting and plan. The plans add up to monthly_use.',
    'plan', 'The plans that covered the member in the month, together. Empty if unnamed, or outside enrolment.'
);
