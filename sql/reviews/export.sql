-- One row for each chosen row of a worklist, with the key by which an edited copy is read back. The key
-- ends in the number of the last decision recorded before the export.
select
    *,
    scores.review_key(:subject_id, :version, decision, decision_note)
    || '-' || (select coalesce(max(review.review_id), 0) from scores.review as review) as review_key
from :rows as listed
where
    (:source is null or source = :source)
    and (:as_of is null or as_of = :as_of)
    and (:top is null or :rank <= :top)
    and (not :flagged or :is_flagged)
    and (not :undecided or decision is null)
order by :ordering;
