-- What came of one training. A retry replaces the record if it ended another way.
insert into models.training as training (source, scorer, dated_on, inputs, file_ids, model_id, has_failed, message)
values (:source, :scorer, :dated_on, :inputs, cast(:file_ids as integer[]), :model_id, :has_failed, :message)
on conflict (source, scorer, dated_on, inputs) do update
    set model_id = excluded.model_id, has_failed = excluded.has_failed, message = excluded.message, recorded_at = now()
    where (training.model_id, training.message) is distinct from (excluded.model_id, excluded.message);
