-- One row for each scorer's score table of each date's first publication: the scores that people were given that day.
create or replace view scores.first_published as
select published.*, publication.draft_id
from scores.published as published
inner join scores.publication as publication on published.publication_id = publication.publication_id
where
    not exists (
        select 1 from scores.publication as earlier
        where
            (earlier.source, earlier.as_of) = (publication.source, publication.as_of)
            and earlier.publication_id < publication.publication_id
    );
