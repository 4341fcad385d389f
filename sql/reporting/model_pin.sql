-- One row for each pin and unpin.
create or replace view reporting.model_pin as
select
    source,
    scorer,
    effective_on,
    case when model_id is null then 'unpin' else 'pin' end as action,
    model_id,
    who,
    why,
    recorded_at
from models.pin;

select scores.describe(
    'reporting.model_pin', 'One row for each pin and unpin of a model.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'scorer', 'The question that is scored, such as readmission.',
    'effective_on', 'The first as-of date that it governs.',
    'action', 'pin or unpin.',
    'model_id', 'The pinned model. Null for an unpin.',
    'who', 'Who decided.',
    'why', 'Their reason.',
    'recorded_at', 'When it was recorded.'
);
