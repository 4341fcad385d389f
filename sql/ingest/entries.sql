-- One row for each ledger entry that stands for a file as it was last seen in the inbox.
select
    file.path,
    file.part,
    file.status,
    file.stamp,
    file.reading,
    file.tolerance,
    file.status = 'skipped' and exists (
        select 1 from ledger.file as original
        where
            original.status = 'loaded'
            and (original.source, original.content, original.reading) = (file.source, file.content, file.reading)
            and original.delivered_on is not distinct from file.delivered_on
    ) as has_live_original
from ledger.file as file
where file.source = :source and file.stamp is not null;
