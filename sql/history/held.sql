-- One row for each row of a series' last edition.
select fingerprint, :columns from :table
where series_id = :series_id and removed_in is null;
