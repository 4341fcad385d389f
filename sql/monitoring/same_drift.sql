-- What was found for another month of the same draft, which saw the same rows with the same model.
select distinct feature, row_count, psi, missing_in_training, missing, verdict
from scores.drift
where (source, scorer, draft_id) = (:source, :scorer, :draft_id);
