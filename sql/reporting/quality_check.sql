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
    checked_at,
    suite,
    expectation,
    low,
    high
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
    'checked_at', 'When the check ran.',
    'suite', 'The Great Expectations suite that it belongs to. Ours start with claimwatch.',
    'expectation', 'The type of its expectation.',
    'low', 'The least that observed may be. Null where the expectation was run on the rows themselves.',
    'high', 'The most that observed may be. Null likewise.'
);
