-- One row for each provider on a page of the list: those unlike their specialty by dollars, then the rest by rank.
select
    *,
    count(*) over () as matches
from reporting.provider_anomaly
where source = :source and (:specialty is null or specialty = :specialty)
order by amount_at_stake desc nulls last, rank asc
limit :rows offset cast(:page - 1 as bigint) * :rows;
