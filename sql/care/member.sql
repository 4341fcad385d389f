-- One row for each published source that has the member, with their last contact and admission.
select member.source, member.as_of, contact.outcome, contact.is_follow_up, stay.admitted_at as last_admitted_at
from scores.newest_member as member
left join scores.last_contact as contact on member.source = contact.source and contact.member_id = :member_id
left join scores.last_stay as stay on member.source = stay.source and stay.member_id = :member_id
where member.member_id = :member_id and member.source = coalesce(:source, member.source)
order by member.source;
