-- Earlier entries of a path give way to the current ones, and are kept. A version that is blocked
-- supersedes no loaded one, so taking it out again leaves the last good version live.
update ledger.file as earlier
set
    stamp = null,
    status = case
        when earlier.status = 'withdrawn' then earlier.status
        when earlier.status = 'loaded' and earlier.part = any(newer.blocked_parts) then earlier.status
        when earlier.status = 'loaded' and '' = any(newer.blocked_parts) then earlier.status
        else 'superseded'
    end
from (
    select array_agg(part) as blocked_parts from ledger.file
    where file_id = any(:current) and status = 'blocked'
) as newer
where
    (earlier.source, earlier.path) = (:source, :path)
    and earlier.file_id != all(:current)
    and (earlier.stamp is not null or earlier.status = 'loaded');
