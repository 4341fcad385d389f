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

comment on view reporting.quality_check is 'One row for each check of each delivery, training set and set of scores.';
comment on column reporting.quality_check.source is 'The family of files.';
comment on column reporting.quality_check.stage is 'What was checked: loaded rows, training features or scores.';
comment on column reporting.quality_check.dated_on is
'The date of the delivery (null for history), or the as-of date of the features or scores.';
comment on column reporting.quality_check.subject is 'The table, scorer or sheet that was checked.';
comment on column reporting.quality_check.check_name is 'What the check looks for.';
comment on column reporting.quality_check.severity is 'What a failure does: block stops publishing, warning does not.';
comment on column reporting.quality_check.passed is 'Whether the count was within its limits.';
comment on column reporting.quality_check.rows_checked is 'How many rows the check looked at.';
comment on column reporting.quality_check.observed is 'The count that was judged, usually of rows at fault.';
comment on column reporting.quality_check.checked_at is 'When the check ran.';
