-- One row for each scorer on each published date, oldest first, as that date was first published.
select sheet as scorer, as_of, data_date, draft_id, model_id, series_id, edition_id
from scores.first_published
where source = :source and sheet = any(:scorers)
order by as_of, sheet;
