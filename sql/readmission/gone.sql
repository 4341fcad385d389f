-- One row for each of these members who has died, or who has enrolment on record and none on a day.
select member_id from core.members(:source, :as_of)
where member_id = any(:members) and (death_date is not null or not enrolment @> cast(:day as date));
