-- One row for each live file of one table in one delivery.
select
    file_id,
    rows_rejected
from ledger.file
where raw_table = :raw_table and status = 'loaded' and delivered_on is not distinct from :delivered_on;
