-- One row, if the date already shows rows like these editions', with these dates.
select true
from scores.publication as publication
inner join scores.draft as draft on publication.draft_id = draft.draft_id
where
    (publication.source, publication.as_of) = (:source, :as_of) and not publication.is_superseded
    and (draft.data_date, publication.enrolment_date) is not distinct from (:data_date, :enrolment_date)
    and array(
        select row(series_id, content, row_count) from scores.edition where edition_id = any(draft.edition_ids) order by 1
    ) = array(
        select row(series_id, content, row_count) from scores.edition where edition_id = any(:edition_ids) order by 1
    );
