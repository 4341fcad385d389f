-- One row for each member with a contact: the newest outcome, and the newest assignee.
create or replace view scores.last_contact as
with last as (
    select
        source, member_id,
        max(contact_id) filter (where outcome is not null) as contact_id,
        (array_agg(assignee order by contact_id desc) filter (where assignee is not null))[1] as assignee
    from scores.contact
    group by source, member_id
)

select
    last.source, last.member_id, nullif(last.assignee, '') as assignee, nullif(contact.outcome, 'reopened') as outcome,
    contact.next_contact_on, contact.is_follow_up, contact.note, contact.recorded_at, contact.last_admitted_at
from last
left join scores.contact as contact on last.contact_id = contact.contact_id;
