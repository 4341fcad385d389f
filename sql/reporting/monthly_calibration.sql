-- One row for each tenth of the scores behind each row of monthly_outcome.
create or replace view reporting.monthly_calibration as
select source, scorer, month, bin, scored, predicted, observed
from scores.calibration_month;

select scores.describe(
    'reporting.monthly_calibration', 'One row for each tenth of the scores behind each row of monthly_outcome.',
    'source', 'The family of files.',
    'scorer', 'The question that is scored, such as readmission.',
    'month', 'As in monthly_outcome.',
    'bin', '1 holds the lowest probabilities. Equal ones share a bin, so there may be fewer than 10.',
    'scored', 'Stays or members in the bin.',
    'predicted', 'Their mean published probability.',
    'observed', 'The share of them that had the event.'
);
