-- The pin or unpin that governs a day: the latest to take effect by then, and of those the last recorded.
select
    pin.effective_on,
    pin.model_id,
    pin.model_dated_on,
    model.refitted_as
from models.pin as pin
left join models.model as model on pin.model_id = model.model_id
where (pin.source, pin.scorer) = (:source, :scorer) and pin.effective_on <= :as_of
order by pin.effective_on desc, pin.pin_id desc
limit 1;
