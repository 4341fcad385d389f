-- One row for each check that did not pass; blocks first, then the newest.
select source, stage, dated_on, subject, check_name as "check", severity as result, observed, rows_checked as of_rows
from reporting.quality_check
where not passed
order by severity asc, dated_on desc nulls last, source asc, subject asc, check_name asc;
