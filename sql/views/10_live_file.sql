-- One row for each file in use. Of two files of one delivery, the later path takes precedence.
create or replace view ledger.live_file as
select
    file_id,
    source,
    raw_table,
    delivered_on,
    coalesce(delivered_on, date '0001-01-01') as known_on,
    rows_loaded,
    row_number() over (order by delivered_on nulls first, path, part) as precedence
from ledger.file
where status = 'loaded';
