-- One row for each file in use. One that was skipped as a copy is there too, with the rows of its original.
select
    file.file_id, file.delivered_on, file.path, file.part, file.raw_table,
    original.file_id as loaded_as,
    original.rows_loaded + original.rows_rejected + original.rows_skipped as records
from ledger.file as file
inner join ledger.file as original
    on
        (file.source, file.reading, file.content) = (original.source, original.reading, original.content)
        and file.delivered_on is not distinct from original.delivered_on
where file.source = :source and file.status in ('loaded', 'skipped') and original.status = 'loaded'
order by file.path, file.part;
