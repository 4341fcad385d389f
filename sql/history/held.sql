-- One row for each row of a series' last version.
select fingerprint, :columns from :table
where series_id = :series_id and removed_in is null;
