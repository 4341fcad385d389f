-- One row for each live file of a file's delivery, its own earlier entry first.
select
    file_id,
    concat_ws('/', path, nullif(part, '')) as file,
    reading,
    content,
    (path, part) = (:path, :part) as is_own
from ledger.file
where source = :source and status = 'loaded' and delivered_on is not distinct from :delivered_on
order by is_own desc;
