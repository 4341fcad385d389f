-- One row for each subject with a decision in force. A claim's holds for the version that was reviewed.
create or replace view scores.decision as
select
    source,
    subject,
    subject_id,
    claim_version,
    decision,
    decided_by,
    decided_at,
    note,
    rules,
    reasons,
    was_flagged,
    member_id,
    amount
from scores.review
where not is_superseded and decision != 'reopened';
