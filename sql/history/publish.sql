-- Publishes a draft for a date whose earlier publication, if any, is already superseded.
with publication as (
    insert into scores.publication (source, as_of, draft_id, enrolment_date)
    values (:source, :as_of, :draft_id, :enrolment_date)
    returning publication_id
)

insert into scores.published_edition (publication_id, edition_id)
select
    publication.publication_id,
    unnest(draft.edition_ids) as edition_id
from publication
inner join scores.draft as draft on draft.draft_id = :draft_id;
