-- One row for each member and month with a day of enrolment, up to the enrolment date. Dollars count in the month in
-- which service began.
create or replace view reporting.member_month as
with used as (
    select
        source, member_id, month, sum(admissions) as admissions, sum(emergency_visits) as emergency_visits,
        sum(fills) as fills, sum(paid_amount) as paid_amount,
        sum(paid_amount) filter (where care_setting = 'pharmacy') as pharmacy_amount
    from scores.use_of_care
    group by source, member_id, month
)

select
    member.source,
    member.member_id,
    enrolled.month,
    coalesce(used.paid_amount, 0) as paid_amount,
    coalesce(used.admissions, 0) as admissions,
    coalesce(used.emergency_visits, 0) as emergency_visits,
    coalesce(used.paid_amount, 0) - coalesce(used.pharmacy_amount, 0) as medical_amount,
    coalesce(used.pharmacy_amount, 0) as pharmacy_amount,
    coalesce(used.fills, 0) as fills,
    core.plans_during(member.plans, enrolled.days) as plan,
    member.as_of
from scores.newest_member as member
cross join lateral core.enrolled_months(member.enrolment, member.enrolment_date) as enrolled
left join used on (member.source, member.member_id, enrolled.month) = (used.source, used.member_id, used.month);

select scores.describe(
    'reporting.member_month',
    'One row for each member and month with any day of enrolment. Care outside those months is left out.',
    'source', 'The family of files that the member comes from.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'month', 'Its first day.',
    'paid_amount', 'Medical and pharmacy dollars for care that began in the month.',
    'admissions', 'Acute stays that began in the month. Transfers and interim bills make one stay.',
    'emergency_visits', 'Days with a claim for emergency care, other than an admission''s own bill.',
    'medical_amount', 'The dollars of medical claims.',
    'pharmacy_amount', 'The dollars of fills.',
    'fills', 'Prescriptions filled in the month.',
    'plan', 'The plans that covered the member in the month, where the roster names them.',
    'as_of', 'The date of the run.'
);
