-- One row for each file that is blocked, or in use with rejected rows; blocked ones first, then the newest.
select source, delivered_on as delivery, file, status, rows_read, rows_rejected as rejected, message
from reporting.load_audit
where status = 'blocked' or (status = 'loaded' and rows_rejected > 0)
order by status asc, file_id desc;
