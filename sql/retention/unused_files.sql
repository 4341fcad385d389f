-- One row for each raw table with files that were loaded before a day and are out of use.
select
    raw_table,
    array_agg(file_id) as file_ids
from ledger.file
where source = :source and status in ('superseded', 'withdrawn') and raw_table is not null and recorded_at < :before
group by raw_table;
