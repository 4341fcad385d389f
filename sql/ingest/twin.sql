-- A live file of the same delivery with the same content, preferring the file's own earlier entry.
select
    file_id,
    path,
    part
from ledger.file
where
    (source, status, content, reading) = (:source, 'loaded', :content, :reading)
    and delivered_on is not distinct from :delivered_on
order by (path, part) = (:path, :part) desc
limit 1;
