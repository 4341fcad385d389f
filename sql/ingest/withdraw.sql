-- Takes a loaded file, an archive or one of its members out of use, with the copies that would take its place.
update ledger.file as file
set status = 'withdrawn'
from ledger.file as named
where
    named.source = :source
    and named.status in ('loaded', 'skipped')
    and :path in (named.path, named.path || '/' || named.part)
    and file.status in ('loaded', 'skipped')
    and (file.source, file.content, file.reading) = (named.source, named.content, named.reading)
    and file.delivered_on is not distinct from named.delivered_on
returning file.delivered_on, file.rows_loaded;
