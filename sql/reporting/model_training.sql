-- One row for each date and set of inputs for which a model was sought.
create or replace view reporting.model_training as
select
    source,
    scorer,
    dated_on,
    case when has_failed then 'failed' when model_id is null then 'too little data' else 'trained' end as outcome,
    model_id,
    message,
    recorded_at
from models.training;

comment on view reporting.model_training is
'One row for each time that a model was sought for a date and a set of files.';
comment on column reporting.model_training.source is 'The family of files, such as claims or cms_synpuf.';
comment on column reporting.model_training.scorer is 'The question that is scored, such as readmission.';
comment on column reporting.model_training.dated_on is 'The as-of date of the training.';
comment on column reporting.model_training.outcome is 'trained, too little data or failed.';
comment on column reporting.model_training.model_id is
'The model that came of it. Unchanged training rows give the same one.';
comment on column reporting.model_training.message is 'Why there is no model.';
comment on column reporting.model_training.recorded_at is 'When the training ended.';
