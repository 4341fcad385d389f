-- One row for each cause that is no reason to call today: all those of a member whose last contact still holds, and
-- those that were dismissed. The dismissal of a risk holds for 180 days, or until the member is admitted.
create or replace view scores.closed_cause as
with held as materialized (
    select last.source, last.member_id
    from scores.last_outcome as last
    inner join scores.newest as newest on last.source = newest.source
    where
        (last.outcome = 'opted out' or last.next_contact_on > newest.as_of)
        and not exists (
            select 1 from scores.last_stay as stay
            where
                (stay.source, stay.member_id) = (last.source, last.member_id)
                and last.outcome != 'opted out' and stay.admitted_at > coalesce(last.last_admitted_at, '-infinity')
        )
)

select cause.source, cause.member_id, cause.subject_id
from held
inner join scores.call_cause as cause on (held.source, held.member_id) = (cause.source, cause.member_id)
union all
select decision.source, decision.subject_id, decision.scorer
from scores.member_decision as decision
inner join scores.newest as newest on decision.source = newest.source
left join scores.last_stay as stay on (decision.source, decision.subject_id) = (stay.source, stay.member_id)
where
    decision.decision = 'dismissed' and newest.as_of < decision.as_of + 180
    and (stay.admitted_at >= decision.as_of) is not true
union all
select cause.source, cause.member_id, cause.subject_id
from scores.decision as decision
inner join scores.call_cause as cause
    on (decision.source, decision.member_id, decision.subject_id) = (cause.source, cause.member_id, cause.subject_id)
where decision.subject = 'stay' and decision.decision = 'dismissed';

-- One row for each living, enrolled member whose promised call is due.
create or replace view scores.follow_up as
select last.source, last.member_id
from scores.last_outcome as last
inner join scores.newest_member as member on (last.source, last.member_id) = (member.source, member.member_id)
where
    last.is_follow_up and last.next_contact_on <= member.as_of
    and member.died_on is null and member.enrolment @> member.enrolment_date;
