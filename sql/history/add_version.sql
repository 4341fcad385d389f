-- A new version. Ids rise, so it is its series' last.
insert into scores.edition (series_id, content, row_count)
values (:series_id, :content, 0)
returning edition_id;
