-- Deletes the rejected rows of files that were read before a day and are out of use. Those of a file in use stay:
-- they tell which claims a resend lacks, and core may be built again at any time.
delete from ledger.rejected_row as rejected
using ledger.file as file, core.build as build
where
    rejected.file_id = file.file_id
    and file.source = :source
    and build.source = :source
    and file.status not in ('blocked', 'loaded')
    and file.file_id != all(build.file_ids)
    and file.recorded_at < :before;
