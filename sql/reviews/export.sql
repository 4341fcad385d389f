-- One row for each chosen row of a worklist, with the key by which an edited copy is read back.
select
    *,
    scores.export_key(:subject_id, :version, decision, decision_note, (select scores.last_review())) as review_key
from :rows as listed -- noqa: AL05
where
    (:source is null or source = :source)
    and (:as_of is null or as_of = :as_of)
    and (:top is null or :rank <= :top)
    and (not :flagged or :is_flagged)
    and (not :undecided or :is_undecided)
order by :ordering;
