-- One row for each source: how fresh its scores are.
select
    source,
    as_of,
    data_date,
    last_delivery,
    case
        when problem is not null then 'stopped'
        when as_of is null then 'not published yet'
        else 'published'
    end || case when is_stale then ', stale for want of files' else '' end as state,
    is_synthetic as synthetic
from reporting.freshness
order by source;
