-- One row for each live file of a file's delivery, its own earlier entry first. That counts even
-- if it was withdrawn, so that touching a file does not bring it back.
select
    file_id,
    concat_ws('/', path, nullif(part, '')) as file,
    reading,
    content,
    (path, part) = (:path, :part) as is_own
from ledger.file
where
    source = :source
    and delivered_on is not distinct from :delivered_on
    and (status = 'loaded' or (status = 'withdrawn' and stamp is not null and (path, part) = (:path, :part)))
order by is_own desc;
