-- One row for each contact ever recorded.
create or replace view reporting.contact as
select
    contact_id, source, member_id, outcome, nullif(assignee, '') as assignee, next_contact_on, is_follow_up, note,
    recorded_by, recorded_at, as_of
from scores.contact;

select scores.describe(
    'reporting.contact', 'One row for each time that someone tried to reach a member, or assigned one.',
    'contact_id', 'Rises with each contact.',
    'source', 'The family of files that the member comes from.',
    'member_id', 'The member.',
    'outcome', 'reached, no answer, declined, opted out, or reopened. Empty if the member was only assigned.',
    'assignee', 'Who was given the member then, if anyone.',
    'next_contact_on', 'The member is off care_list until this date, or until a new admission.',
    'is_follow_up', 'Whether someone chose that date. The member is then listed on it, whatever their risk.',
    'note', 'What was said or done.',
    'recorded_by', 'Who recorded it.',
    'recorded_at', 'When.',
    'as_of', 'The source''s newest published date at the time.'
);
