-- One row for each member with a score in a version.
select member_id, score, coalesce(admission_probability, high_cost_probability, score) as probability
from scores.member
where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in) and score is not null
order by member_id;
