-- One row for each check of each delivery, training set and set of scores.
create or replace view reporting.quality_check as
select
    source,
    stage,
    dated_on,
    subject,
    check_name,
    severity,
    passed,
    rows_checked,
    observed,
    checked_at
from ledger.check_result;

select scores.describe(
    'reporting.quality_check', 'One row for each check of each delivery, training set and set of scores.',
    'source', 'The family of files.',
    'stage', 'What was checked: loaded rows, the claims and members aggregated from them, training features or scores.',
    'dated_on', 'The date of the delivery (null for history), or the as-of date of the features or scores.',
    'subject', 'The table, scorer or sheet that was checked.',
    'check_name', 'What the check looks for.',
    'severity', 'What a failure does: block stops publishing, warning does not.',
    'passed', 'Whether the count was within its limits.',
    'rows_checked', 'How many rows the check looked at.',
    'observed', 'The count that was judged, usually of rows at fault.',
    'checked_at', 'When the check ran.'
);
