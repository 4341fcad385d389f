-- One row for each version of each file. Rows read are those loaded plus those rejected.
create or replace view reporting.load_audit as
select
    source,
    concat_ws('/', path, nullif(part, '')) as file,
    delivered_on,
    status,
    rows_loaded + rows_rejected as rows_read,
    rows_loaded,
    rows_rejected,
    rows_skipped,
    message,
    file_id,
    recorded_at
from ledger.file;
