-- One row for each enrolment span of each version of each member.
select
    versions.member_id,
    versions.valid_from,
    versions.valid_to,
    versions.plan_member_id,
    versions.sex,
    versions.birth_date,
    versions.death_date,
    versions.dual_status,
    lower(span) as from_date,
    upper(span) as until
from :versions
cross join lateral unnest(versions.enrolment) as span;
