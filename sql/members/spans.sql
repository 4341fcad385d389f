-- One row for each enrolment span of each version of each member. A version that the first delivery replaced
-- is left out, because its replacement dates itself and would stand beside it.
select
    member.member_id,
    member.plan_member_id,
    member.sex,
    member.birth_date,
    member.death_date,
    lower(span) as from_date,
    upper(span) as until,
    member.known_on,
    core.trainable_on(member.known_on, member.dated_on, :first_delivery) as trainable_on,
    member.replaced_on
from core.member_versions(:source, :as_of) as member
cross join lateral unnest(member.enrolment) as span
where coalesce(member.replaced_on != :first_delivery, true);
