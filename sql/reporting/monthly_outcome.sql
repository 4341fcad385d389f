-- One row for each scorer and month whose published scores have known outcomes.
create or replace view reporting.monthly_outcome as
select
    source,
    scorer,
    month,
    model_id,
    scored,
    observed,
    expected,
    observed / nullif(expected, 0) as observed_to_expected,
    auroc,
    auroc_low,
    auroc_high,
    brier,
    calibration_slope,
    rmsle,
    predicted_total,
    actual_total,
    predicted_total / nullif(actual_total, 0) as predicted_to_actual
from scores.outcome_month;

select scores.describe(
    'reporting.monthly_outcome', 'One row for each scorer and month whose published scores have known outcomes.',
    'source', 'The family of files.',
    'scorer', 'The question that is scored, such as readmission.',
    'month', 'The month of discharge, or of the data date on which members were scored. Null without a calendar.',
    'model_id', 'The model that gave most of the scores.',
    'scored', 'Stays or members with a published score who were covered for the whole window, or died in it.',
    'observed', 'How many had the event: a readmission, any day in hospital, a heart attack, or a cost in the top 5%.',
    'expected', 'How many the published probabilities foretold.',
    'observed_to_expected', 'Observed over expected. Above 1, the scores were too low.',
    'auroc', 'The chance that one with the event outranked one without. Null with under 5 events.',
    'auroc_low', 'The low end of its 95% interval.',
    'auroc_high', 'The high end of its 95% interval.',
    'brier', 'The mean squared error of the probabilities.',
    'calibration_slope', '1 is right. Below 1, the probabilities were too extreme.',
    'rmsle', 'For hospital_days, the root mean squared error of log(1 + days).',
    'predicted_total', 'The sum of the scores: events, days or dollars.',
    'actual_total', 'The sum of what followed, in the same unit.',
    'predicted_to_actual', 'The first over the second. Above 1, the scores were too high.'
);
