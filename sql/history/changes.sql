-- One row for each row that a version adds to the last, with a change of 1, and for each that it ends, with -1.
select 1 as change, * from :table
where series_id = :series_id and slot >= :first_slot and removed_in is null
union all
select -1, * from :table
where series_id = :series_id and slot < :first_slot and removed_in = :edition_id;
