-- Deletes the rows of a sheet that belong to no edition.
delete from :table as sheet_row
using scores.series as series
where
    sheet_row.series_id = series.series_id
    and series.source = :source
    and not exists (
        select 1 from scores.edition as edition
        where
            edition.series_id = sheet_row.series_id
            and scores.is_in(edition.edition_id, sheet_row.added_in, sheet_row.removed_in)
    );
