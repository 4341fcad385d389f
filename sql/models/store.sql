-- One fitted model.
insert into models.model (model_id, source, scorer, card, artifact)
values (:model_id, :source, :scorer, :card, :artifact);
