-- The newest model dated on or before a day, or the newest date by then of one given model.
select
    model_id,
    dated_on
from models.training
where
    (source, scorer) = (:source, :scorer)
    and model_id = coalesce(:model_id, model_id)
    and dated_on <= :as_of
order by dated_on desc, recorded_at desc
limit 1;
