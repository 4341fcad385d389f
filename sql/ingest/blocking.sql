-- One message for each file that blocks a source on a date.
select message
from ledger.file
where source = :source and status = 'blocked' and coalesce(delivered_on, :as_of) <= :as_of
order by path, part;
