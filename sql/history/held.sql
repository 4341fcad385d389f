-- One row for each row that a series now has for a shard's members.
select fingerprint, slot from :table
where series_id = :series_id and removed_in is null and :of_shard;
