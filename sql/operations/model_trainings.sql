-- One row for each date whose training gave a model.
select
    dated_on,
    date_trunc('second', recorded_at) as recorded_at
from reporting.model_training
where model_id = :model_id
order by dated_on;
