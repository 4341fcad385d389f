-- Ends the rows that a new version no longer holds.
update :table set removed_in = :edition_id
where series_id = :series_id and slot = any(cast(:slots as integer[]));
