-- A pin, or with no model an unpin.
insert into models.pin (source, scorer, effective_on, model_id, model_dated_on, who, why)
values (:source, :scorer, :as_of, :model_id, :model_dated_on, :who, :why);
