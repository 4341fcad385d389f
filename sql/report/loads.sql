-- One row for each source: its files in use and their rows.
select
    source,
    count(*) as files,
    count(distinct delivered_on) as deliveries,
    sum(rows_read) as rows_read,
    sum(rows_loaded) as loaded,
    sum(rows_rejected) as rejected
from reporting.load_audit
where status = 'loaded'
group by source
order by source;
