-- Counts the rows that an edition added to its series.
update scores.series set slots = slots + :added
where series_id = :series_id;
