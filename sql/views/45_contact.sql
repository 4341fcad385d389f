-- One row for each member with a stay: the newest one.
create or replace view scores.last_stay as
select distinct on (edition.source, stay.member_id) edition.source, stay.*
from scores.current as edition
inner join scores.stay as stay
    on edition.series_id = stay.series_id and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in)
order by edition.source asc, stay.member_id asc, stay.admitted_at desc, stay.stay_id asc;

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
