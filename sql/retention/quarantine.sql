-- Deletes the rejected rows of files read before a day, unless the file still blocks its source.
delete from ledger.rejected_row as rejected
using ledger.file as file
where
    rejected.file_id = file.file_id
    and file.source = :source
    and file.status != 'blocked'
    and file.recorded_at < :before;
