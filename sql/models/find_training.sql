-- What came of training on these inputs, preferring the record for this very date.
select
    dated_on,
    model_id,
    message
from models.training
where (source, scorer, inputs) = (:source, :scorer, :inputs)
order by dated_on = :dated_on desc
limit 1;
