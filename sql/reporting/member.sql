-- One row for each member, on the source's newest published date.
create or replace view reporting.member as
select
    source,
    member_id,
    plan_member_id,
    sex,
    cast(extract(year from age(least(died_on, enrolment_date), birth_date)) as integer) as age,
    coalesce(died_on is null and enrolment @> enrolment_date, false) as is_enrolled,
    died_on is not null as is_dead,
    coalesce(died_on is null and hospice_until >= data_date, false) as in_hospice,
    died_on as death_date,
    core.plans_during(plans, daterange(enrolment_date, enrolment_date, '[]')) as plan,
    dual_status,
    cast(attributes as text) as attributes,
    lower(enrolment) as first_enrolled_on,
    enrolment_date,
    as_of
from scores.newest_member;

select scores.describe(
    'reporting.member', 'One row for each member whom a roster lists, or whose claims tell of death or hospice.',
    'source', 'The family of files that the member comes from.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'plan_member_id', 'The plan''s own member_id, where the source has one.',
    'sex', 'Female or male; empty if unknown.',
    'age', 'Completed years on the enrolment date, or at death. Empty where the source has no calendar.',
    'is_enrolled', 'Whether the member is alive, and enrolled on the enrolment date.',
    'is_dead', 'Known from a death date, a death flag or a discharge status.',
    'in_hospice', 'Flagged so on the roster; or discharged to hospice, or billed as still in it, in the last 90 days.',
    'death_date', 'The date of death. With only a flag, the end of enrolment or the day that the flag arrived.',
    'plan', 'The plans that cover the member on the enrolment date, where the roster names them.',
    'dual_status', 'The code for Medicare and Medicaid dual status, where the roster has one.',
    'attributes', 'The columns that a mapping passes through, as JSON text: attributes::jsonb ->> ''practice''.',
    'first_enrolled_on', 'The first day of enrolment.',
    'enrolment_date', 'The last day, up to the as-of date, that the rosters and claims have reached.',
    'as_of', 'The date of the run.'
);
