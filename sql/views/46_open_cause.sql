-- One row for each cause to call a member today: those of scores.call_cause that no dismissal covers, and follow-ups
-- that are due, less all those of a member whose last contact still holds.
create or replace view scores.open_cause as
with contact as materialized (
    select
        last.source, last.member_id, last.is_follow_up and last.next_contact_on <= newest.as_of as is_due,
        last.outcome = 'opted out' or (
            last.next_contact_on > newest.as_of
            and (stay.admitted_at > coalesce(last.last_admitted_at, '-infinity')) is not true
        ) as holds
    from scores.last_contact as last
    inner join scores.newest as newest on last.source = newest.source
    left join scores.last_stay as stay on (last.source, last.member_id) = (stay.source, stay.member_id)
),

-- That of a risk holds for 180 days, or until the member is admitted.
dismissal as materialized (
    select decision.source, decision.subject_id as member_id, decision.scorer as subject_id
    from scores.member_decision as decision
    inner join scores.newest as newest on decision.source = newest.source
    left join scores.last_stay as stay on (decision.source, decision.subject_id) = (stay.source, stay.member_id)
    where
        decision.decision = 'dismissed' and newest.as_of < decision.as_of + 180
        and (stay.admitted_at >= decision.as_of) is not true
    union all
    select source, member_id, subject_id from scores.decision
    where subject = 'stay' and decision = 'dismissed'
)

select cause.* from scores.call_cause as cause
where
    not exists (
        select 1 from contact
        where contact.holds and (contact.source, contact.member_id) = (cause.source, cause.member_id)
    )
    and not exists (
        select 1 from dismissal
        where
            (dismissal.source, dismissal.member_id, dismissal.subject_id)
            = (cause.source, cause.member_id, cause.subject_id)
    )
union all
select contact.source, contact.member_id, 2, 0, '', null, null
from contact
inner join scores.newest_member as member on (contact.source, contact.member_id) = (member.source, member.member_id)
where contact.is_due and member.died_on is null and member.enrolment @> member.enrolment_date;
