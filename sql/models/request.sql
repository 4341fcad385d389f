-- Puts the model of a date in force for the rest of its month.
insert into models.request (source, scorer, dated_on)
values (:source, :scorer, :dated_on)
on conflict do nothing;
