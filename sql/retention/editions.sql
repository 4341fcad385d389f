-- Deletes the closed editions that no draft holds, with their ranks.
with unused as (
    delete from scores.edition as edition
    using scores.series as series
    where
        edition.series_id = series.series_id
        and series.source = :source
        and edition.content is not null
        and edition.edition_id not in (select unnest(draft.edition_ids) from scores.draft as draft)
    returning edition.edition_id
)

delete from scores.rank_block
where edition_id in (select unused.edition_id from unused);
