-- One row for each check that did not pass the last time that it ran.
with latest as (
    select distinct on (source, stage, subject, check_name) * from reporting.quality_check
    order by source asc, stage asc, subject asc, check_name asc, dated_on desc nulls last
)

select
    source,
    severity,
    dated_on,
    subject || ': ' || check_name as check_name,
    observed,
    rows_checked
from latest
where not passed
order by source, severity, subject;
