-- When a file that was written over another is taken away before anything is built from it, the earlier one stands.
update ledger.file as earlier
set status = 'loaded'
where
    earlier.source = :source and earlier.status = 'superseded'
    and earlier.file_id in (select unnest(build.file_ids) from core.build as build where build.source = :source)
    and (
        select newer.status from ledger.file as newer
        where (newer.source, newer.path, newer.part) = (earlier.source, earlier.path, earlier.part)
        order by newer.file_id desc
        limit 1
    ) in ('removed', 'withdrawn');
