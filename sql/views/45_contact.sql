-- One row for each member with an outcome: the newest. Written so that an index finds one member's.
create or replace view scores.last_outcome as
select contact.* from scores.contact as contact
where
    contact.outcome is not null
    and not exists (
        select 1 from scores.contact as later
        where
            (later.source, later.member_id) = (contact.source, contact.member_id)
            and later.outcome is not null and later.contact_id > contact.contact_id
    );

-- One row for each member with a contact: the newest outcome, and the newest assignee.
create or replace view scores.last_contact as
select
    member.source, member.member_id, nullif(member.assignee, '') as assignee,
    nullif(last.outcome, 'reopened') as outcome, last.next_contact_on, last.is_follow_up, last.note, last.recorded_at,
    last.last_admitted_at
from ( -- noqa: ST05
    select
        source, member_id,
        (array_agg(assignee order by contact_id desc) filter (where assignee is not null))[1] as assignee
    from scores.contact
    group by source, member_id
) as member
left join scores.last_outcome as last on (member.source, member.member_id) = (last.source, last.member_id);
