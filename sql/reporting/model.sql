-- One row for each model.
create or replace view reporting.model as
select
    model.source,
    model.scorer,
    model.model_id,
    (
        select min(training.dated_on) from models.training as training
        where training.model_id = model.model_id
    ) as dated_on,
    model.card ->> 'candidate' as candidate,
    model.card ->> 'why' as why,
    cast(model.card ->> 'rows' as bigint) as training_rows,
    cast(model.card ->> 'events' as bigint) as training_events,
    model.model_id in (
        select edition.model_id from scores.current as edition
        where edition.model_id is not null
    )
        as is_current,
    model.trained_at
from models.model as model;

-- One row for each figure of each candidate of each model, from rows that selection and calibration never saw.
create or replace view reporting.model_metric as
select
    model.source,
    model.scorer,
    model.model_id,
    candidate.key as candidate,
    candidate.key = model.card ->> 'candidate' as is_chosen,
    metric.key as metric,
    cast(metric.value as double precision) as value
from models.model as model
cross join lateral jsonb_each(model.card -> 'metrics') as candidate
cross join lateral jsonb_each_text(candidate.value) as metric;
