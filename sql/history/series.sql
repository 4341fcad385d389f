-- Makes the series of a score table under a model, unless it is there. Shards take turns.
select pg_advisory_xact_lock(hashtext('claimwatch series'), hashtext(:source));

insert into scores.series (source, sheet, model_id, results_version)
select :source, :sheet, :model_id, :version
where
    not exists (
        select 1 from scores.series
        where (source, sheet, results_version) = (:source, :sheet, :version) and model_id is not distinct from :model_id
    );

select series_id from scores.series
where (source, sheet, results_version) = (:source, :sheet, :version) and model_id is not distinct from :model_id;
