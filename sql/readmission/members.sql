-- One row for each version of each of these members.
select
    member_id,
    sex,
    birth_date,
    lower(enrolment) as enrolled_on,
    known_on,
    core.trainable_on(known_on, dated_on, :first_delivery) as trainable_on,
    replaced_on
from core.member_versions(:source, :as_of)
where member_id = any(:members);
