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
