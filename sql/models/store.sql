-- One fitted model. Refitting one that could not be loaded gives the same id, and mends it.
insert into models.model (model_id, source, scorer, card, artifact)
values (:model_id, :source, :scorer, :card, :artifact)
on conflict (model_id) do update set artifact = excluded.artifact, is_readable = true;
