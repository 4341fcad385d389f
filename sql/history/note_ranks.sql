-- Notes how many of a version's rows are ranked, and the slots to lay out if it becomes current.
update scores.edition
set
    ranked_count = :count,
    listed_slots = cast(:listed as integer[]) || array(
        select unscored.slot from :table as unscored
        where unscored.series_id = :series_id and unscored.removed_in is null and -unscored.score is null
    )
where edition_id = :edition_id;
