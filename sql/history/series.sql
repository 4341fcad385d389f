-- The series of a score table under a model, made on first use. It is locked, as it takes one writer at a time.
with found as (
    select
        series_id,
        slots
    from scores.series
    where (source, sheet, results_version) = (:source, :sheet, :version) and model_id is not distinct from :model_id
    for no key update
),

made as (
    insert into scores.series (source, sheet, model_id, results_version)
    select
        :source,
        :sheet,
        :model_id,
        :version
    where not exists (select 1 from found)
    returning series_id, slots
)

select * from found
union all
select * from made;
