-- One row: a live claim's score and decision, with the key by which a form tells that either has changed since.
select
    *,
    scores.export_key(claim_id, claim_version, decision, decision_note) as review_key
from reporting.claim_anomaly
where
    source = :source and claim_id = :claim_id and claim_key = :claim_key
    and (:member_id is null or member_id = :member_id);
