-- One row: the model behind a scorer's current worklist, and any that was trained to follow it.
select model.model_id, model.dated_on, model.is_pinned, stored.card, successor.next_id, successor.next_dated_on
from scores.current as edition
inner join reporting.model as model on edition.model_id = model.model_id
inner join models.model as stored on model.model_id = stored.model_id
left join lateral (
    select training.model_id as next_id, training.dated_on as next_dated_on from models.training as training
    where
        (training.source, training.scorer) = (edition.source, edition.sheet) and training.model_id is not null
        and training.dated_on >= date_trunc('month', edition.as_of)
    order by training.dated_on desc, training.recorded_at desc
    limit 1
) as successor on model.model_id != successor.next_id and not model.is_pinned
where (edition.source, edition.sheet) = (:source, :scorer);
