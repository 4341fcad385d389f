-- What came of training on these inputs, preferring a success, then the record for this very date.
select
    training.model_id,
    training.has_failed,
    training.message
from models.training as training
left join models.model as model on training.model_id = model.model_id
where
    (training.source, training.scorer, training.inputs) = (:source, :scorer, :inputs)
    and model.is_readable is not false
order by training.has_failed asc, training.dated_on = :dated_on desc
limit 1;
