-- One row: the dollars that were confirmed, and those that have come back.
select coalesce(sum(identified_amount), 0) as identified, coalesce(sum(recovered_amount), 0) as recovered
from reporting.recovery
where source = :source;
