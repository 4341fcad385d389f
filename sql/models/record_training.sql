-- What came of one training.
insert into models.training (source, scorer, dated_on, inputs, file_ids, model_id, message)
values (:source, :scorer, :dated_on, :inputs, cast(:file_ids as integer[]), :model_id, :message)
on conflict do nothing;
