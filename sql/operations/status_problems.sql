-- One row for each stopped source, and for each scorer whose newest training failed.
select
    source,
    problem
from reporting.freshness
where problem is not null
union all
select
    source,
    'Training ' || scorer || ' as of ' || dated_on || ' failed. ' || message as problem
from (
    select distinct on (source, scorer) * from reporting.model_training
    order by source asc, scorer asc, dated_on desc, recorded_at desc
) as newest
where outcome = 'failed'
order by source;
