-- The share of a table's rows that a check found at fault in some deliveries.
select cast(sum(observed) / nullif(sum(rows_checked), 0) as float8) as share
from ledger.check_result
where (stage, subject, check_name) = ('loaded', :subject, :name) and coalesce(dated_on, date '0001-01-01') = any(:days);
