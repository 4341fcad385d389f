-- A file that left the inbox stays loaded if it was. Otherwise it stops counting, and is new if it returns.
update ledger.file
set
    stamp = null,
    status = case when status = 'withdrawn' then status else 'removed' end
where source = :source and status != 'loaded' and stamp is not null and path != all(cast(:present as text[]));

-- So does one of a delivery that a check holds back, as long as nothing was built from it.
update ledger.file as file
set stamp = null, status = 'removed'
where
    file.source = :source and file.status = 'loaded' and file.path != all(cast(:present as text[]))
    and file.file_id not in (select unnest(build.file_ids) from core.build as build where build.source = :source)
    and exists (
        select 1 from ledger.check_result as result
        where
            (result.source, result.severity, result.passed) = (:source, 'block', false)
            and result.stage in ('loaded', 'aggregated') and result.dated_on is not distinct from file.delivered_on
            and result.checked_at >= file.recorded_at and not starts_with(result.check_name, 'needs a file')
    );
