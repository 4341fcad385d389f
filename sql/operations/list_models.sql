-- One row for each model of the chosen sources and scorer, newest first.
select
    source,
    model_id as model,
    dated_on,
    candidate,
    training_rows as rows,
    training_events as events,
    is_current as in_use,
    is_pinned or model_id in (
        select old.refitted_as from reporting.model as old
        where old.is_pinned and old.refitted_as is not null
    ) as pinned,
    is_synthetic as synthetic
from reporting.model
where source = any(:sources) and scorer = coalesce(:scorer, scorer)
order by source asc, scorer asc, dated_on desc, trained_at desc;
