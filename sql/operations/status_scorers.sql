-- One row for each scorer of each source's newest publication: its model, or why it has none.
select
    source,
    model_id as model,
    case when model_id is null then scorer || ': ' || note else note end as note
from reporting.publication
where is_current
order by source, scorer;
