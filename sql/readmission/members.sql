-- One row for each version of each of these members.
select
    member_id,
    sex,
    birth_date,
    lower(enrolment) as enrolled_on,
    valid_from,
    valid_to
from :versions
where member_id = any(:members);
