-- A renamed file is skipped as a copy of its old self, which stays loaded. When it then changes, the old self
-- gives way as an earlier version would.
update ledger.file as old_self
set status = 'superseded', stamp = null
from ledger.file as copied, ledger.file as changed
where
    changed.file_id = any(:current)
    and changed.status in ('loaded', 'skipped')
    and (copied.source, copied.path, copied.part) = (:source, :path, changed.part)
    and copied.content != changed.content
    and (old_self.source, old_self.status, old_self.content) = (:source, 'loaded', copied.content)
    and old_self.delivered_on is not distinct from copied.delivered_on
    and old_self.file_id < copied.file_id
    and old_self.path != all(cast(:present as text[]));
