-- One row for each raw table with files that were loaded before a day and are out of use. Until core has been
-- built without a file, its rows are needed to tell which claims it touched.
select
    file.raw_table,
    array_agg(file.file_id) as file_ids
from ledger.file as file
inner join core.build as build on file.source = build.source
where
    file.source = :source
    and file.status in ('superseded', 'withdrawn', 'removed')
    and file.raw_table is not null
    and file.recorded_at < :before
    and file.file_id != all(build.file_ids)
group by file.raw_table;
