-- The open version of a series, begun if there is none. Ids rise, so it is the series' newest.
insert into scores.edition (series_id, row_count) values (:series_id, 0)
on conflict (series_id) where content is null do nothing;

select edition_id from scores.edition
where series_id = :series_id and content is null;
