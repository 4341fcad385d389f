-- One row for each pin and unpin of the chosen sources and scorer, in order of effect.
select
    source,
    scorer,
    effective_on,
    action,
    model_id as model,
    who,
    why
from reporting.model_pin
where source = any(:sources) and scorer = coalesce(:scorer, scorer)
order by source, scorer, effective_on, recorded_at;
