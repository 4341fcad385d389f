-- One row: the model behind a scorer's current worklist.
select model.model_id, model.dated_on, model.is_pinned, stored.card
from scores.current as edition
inner join reporting.model as model on edition.model_id = model.model_id
inner join models.model as stored on model.model_id = stored.model_id
where (edition.source, edition.sheet) = (:source, :scorer);
