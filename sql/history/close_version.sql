-- Counts a version's rows, and the slots that its series has now given out.
with taken as (
    update scores.series set slots = :slots
    where series_id = :series_id
)

update scores.edition set row_count = :row_count, ranked_count = :ranked_count
where edition_id = :edition_id;
