-- How many ranks the current views hold, and how many a publication of these editions would lay out afresh.
select
    (select coalesce(sum(shown.ranked_count), 0) from scores.current as shown) as held,
    coalesce(sum(edition.ranked_count), 0) as coming
from scores.edition as edition
where
    edition.edition_id = any(cast(:edition_ids as integer[]))
    and not exists (
        select 1 from scores.current as shown
        where shown.source = :source and (shown.edition_id = edition.edition_id or shown.as_of > :as_of)
    );
