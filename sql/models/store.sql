-- One fitted model. A refit that gives the very same bytes mends a stored one that could not be loaded.
insert into models.model as model (model_id, source, scorer, card, artifact)
values (:model_id, :source, :scorer, :card, :artifact)
on conflict (model_id) do update
    set artifact = excluded.artifact, is_readable = true
    where model.card -> 'sha256' = excluded.card -> 'sha256'
returning model_id;
