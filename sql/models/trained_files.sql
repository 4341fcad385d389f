-- One row for each file that a training saw, with the ledger entries that hold those very bytes, the one in use or
-- the newest first. A file is read again, under a new id, when its layout gains columns.
select
    concat_ws('/', trained.source, trained.path, nullif(trained.part, '')) as file,
    trained.raw_table,
    trained.rows_loaded,
    array_agg(same.file_id order by same.status = 'loaded' desc, same.file_id desc) as file_ids
from ledger.file as trained
inner join ledger.file as same
    on
        (trained.source, trained.path, trained.part) = (same.source, same.path, same.part)
        and (trained.content, trained.raw_table) is not distinct from (same.content, same.raw_table)
        and (trained.file_id = same.file_id or same.status = 'loaded' or same.rows_loaded > 0)
where trained.file_id = any(:file_ids)
group by trained.file_id
order by trained.file_id;
