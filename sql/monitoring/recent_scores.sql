-- The scores of a version; of claims, only those served since a day.
select score from scores.claim
where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in) and service_date >= :since
union all
select score from scores.member
where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in) and score is not null
union all
select score from scores.readmission
where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in);
