-- One row, if the date already shows rows like these editions', with these dates.
select true
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
where
    (publication.source, publication.as_of) = (:source, :as_of) and not publication.is_superseded
    and (draft.data_date, publication.enrolment_date) is not distinct from (:data_date, :enrolment_date)
    and not exists (
        select 1 from scores.edition as edition
        where edition.edition_id = any(draft.edition_ids) or edition.edition_id = any(cast(:edition_ids as integer[]))
        group by edition.series_id, edition.content, edition.row_count
        having
            not bool_or(edition.edition_id = any(draft.edition_ids))
            or not bool_or(edition.edition_id = any(cast(:edition_ids as integer[])))
    );
