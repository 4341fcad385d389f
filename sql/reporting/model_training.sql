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

select scores.describe(
    'reporting.model_training', 'One row for each time that a model was sought for a date and a set of files.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'scorer', 'The question that is scored, such as readmission.',
    'dated_on', 'The as-of date of the training.',
    'outcome', 'trained, too little data or failed.',
    'model_id', 'The model that came of it. Unchanged training rows give the same one.',
    'message', 'Why there is no model.',
    'recorded_at', 'When the training ended.'
);
