-- The pin or unpin that governs a day: the latest to take effect by then, and of those the last recorded.
select
    effective_on,
    model_id,
    model_dated_on
from models.pin
where (source, scorer) = (:source, :scorer) and effective_on <= :as_of
order by effective_on desc, pin_id desc
limit 1;
