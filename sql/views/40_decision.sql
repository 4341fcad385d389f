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
    was_flagged
from scores.review
where not is_superseded and decision != 'reopened';

-- Comments on the four columns that every worklist takes from the view above.
create or replace function scores.describe_decisions(worklist regclass) returns void
language plpgsql as $$
declare
    described record;
begin
    for described in values
        ('decision', 'The decision in force today: confirmed, dismissed or contacted. Null while the row is open.'),
        ('decided_by', 'Who made the decision.'),
        ('decided_at', 'When the decision was recorded.'),
        ('decision_note', 'The note that came with the decision.')
    loop
        execute format('comment on column %s.%I is %L', worklist, described.column1, described.column2);
    end loop;
end
$$;
