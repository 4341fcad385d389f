-- One row for each feature of each model on the first published date of each month.
create or replace view reporting.monthly_drift as
select
    source,
    scorer,
    month,
    as_of,
    model_id,
    feature,
    row_count,
    psi,
    missing_in_training,
    missing,
    verdict,
    month = max(month) over (partition by source) as is_latest
from scores.drift;

select scores.describe(
    'reporting.monthly_drift', 'One row for each feature of each model on the first published date of each month.',
    'source', 'The family of files.',
    'scorer', 'The question that the model answers.',
    'month', 'The month of the as-of date.',
    'as_of', 'The date that was compared with the training rows.',
    'model_id', 'The model in force that day.',
    'feature', 'The feature, or score. Claims are compared within their type, which follows in brackets.',
    'row_count', 'How many rows were compared.',
    'psi', 'The population stability index, on the training rows'' deciles and a bin for missing values.',
    'missing_in_training', 'The share of training rows with no value.',
    'missing', 'The share of that day''s rows with no value.',
    'verdict', 'stable, shifted (0.1 more than chance gives), drifted (0.25 more), or too few rows.',
    'is_latest', 'Whether this is the source''s latest month.'
);
