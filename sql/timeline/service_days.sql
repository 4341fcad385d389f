-- One row for each day on which a known claim's service ended, newest first.
select
    to_date,
    count(*) as claims
from core.claims(:source, :as_of)
where to_date is not null
group by to_date
order by to_date desc;
