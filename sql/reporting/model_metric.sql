-- One row for each figure of each candidate of each model, from rows that selection and calibration never saw.
create or replace view reporting.model_metric as
select
    model.source,
    model.scorer,
    model.model_id,
    candidate.key as candidate,
    candidate.key = model.card ->> 'candidate' as is_chosen,
    metric.key as metric,
    cast(metric.value as double precision) as value,
    model.source in (select synthetic.source from ledger.synthetic_source as synthetic) as is_synthetic
from models.model as model
cross join lateral jsonb_each(model.card -> 'metrics') as candidate
cross join lateral jsonb_each_text(candidate.value) as metric;

select scores.describe(
    'reporting.model_metric', 'One row for each held-out figure of each candidate that competed for a model.',
    'source', 'The family of files, such as claims or cms_synpuf.',
    'scorer', 'The question that is scored, such as readmission.',
    'model_id', 'The model, as the score views name it.',
    'candidate', 'The kind of model that was measured; the baseline is one of them.',
    'is_chosen', 'Whether this candidate became the model.',
    'metric', 'What was measured.',
    'value', 'The figure. Null where it could not be measured.',
    'is_synthetic', 'Whether the members of the source are made up, so that no figure describes real patients.'
);
