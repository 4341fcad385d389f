-- A file that left the inbox stays loaded if it was. Otherwise it stops counting, and is new if it returns.
update ledger.file
set
    stamp = null,
    status = case when status = 'withdrawn' then status else 'removed' end
where source = :source and status != 'loaded' and stamp is not null and path != all(cast(:present as text[]));
