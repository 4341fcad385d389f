-- One row for each member and month with a day of enrolment, up to the enrolment date. Dollars count in the month in
-- which service began.
create or replace view reporting.member_month as
with medical as (
    select
        source, member_id, core.month_of(from_date) as month, sum(paid_amount) as paid_amount,
        count(distinct from_date) filter (
            where
            claim_type != 'inpatient' and not is_denied and not is_late_charge
            and coalesce(is_emergency, core.has_emergency_visit(services))
        ) as emergency_visits
    from scores.newest_claim
    group by source, member_id, core.month_of(from_date)
),

pharmacy as (
    select source, member_id, core.month_of(filled_on) as month, sum(cost) as paid_amount, count(*) as fills
    from scores.newest_fill
    group by source, member_id, core.month_of(filled_on)
),

admitted as (
    select edition.source, stay.member_id, core.month_of(cast(stay.admitted_at as date)) as month, count(*) as stays
    from scores.current as edition
    inner join scores.stay as stay
        on edition.series_id = stay.series_id and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in)
    group by edition.source, stay.member_id, core.month_of(cast(stay.admitted_at as date))
),

enrolled as (
    select member.source, member.member_id, member.as_of, member.plans, cast(every.month as date) as month
    from scores.newest_member as member
    cross join
        lateral generate_series(
            cast(core.month_of(lower(member.enrolment)) as timestamp),
            least(upper(member.enrolment), member.enrolment_date),
            interval '1 month'
        ) as every (month)
    where member.enrolment && daterange(cast(every.month as date), core.month_end(cast(every.month as date)), '[]')
)

select
    enrolled.source,
    enrolled.member_id,
    enrolled.month,
    coalesce(medical.paid_amount, 0) + coalesce(pharmacy.paid_amount, 0) as paid_amount,
    coalesce(admitted.stays, 0) as admissions,
    coalesce(medical.emergency_visits, 0) as emergency_visits,
    coalesce(medical.paid_amount, 0) as medical_amount,
    coalesce(pharmacy.paid_amount, 0) as pharmacy_amount,
    coalesce(pharmacy.fills, 0) as fills,
    core.plans_during(enrolled.plans, daterange(enrolled.month, core.month_end(enrolled.month), '[]')) as plan,
    enrolled.as_of
from enrolled
left join medical using (source, member_id, month) -- noqa: ST07
left join pharmacy using (source, member_id, month) -- noqa: ST07
left join admitted using (source, member_id, month); -- noqa: ST07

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
