-- Takes a loaded file, an archive or one of its members out of use.
update ledger.file
set status = 'withdrawn'
where source = :source and status = 'loaded' and :path in (path, path || '/' || part)
returning rows_loaded;
