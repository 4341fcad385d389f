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

comment on view reporting.model_pin is 'One row for each pin and unpin of a model.';
comment on column reporting.model_pin.source is 'The family of files, such as claims or cms_synpuf.';
comment on column reporting.model_pin.scorer is 'The question that is scored, such as readmission.';
comment on column reporting.model_pin.effective_on is 'The first as-of date that it governs.';
comment on column reporting.model_pin.action is 'pin or unpin.';
comment on column reporting.model_pin.model_id is 'The pinned model. Null for an unpin.';
comment on column reporting.model_pin.who is 'Who decided.';
comment on column reporting.model_pin.why is 'Their reason.';
comment on column reporting.model_pin.recorded_at is 'When it was recorded.';
