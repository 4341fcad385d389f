-- One row for each member with an open cause, up to as many as the team can call. A promised call is never the one that
-- is left out. The file is in a folder so that it runs after member.sql.
create or replace view reporting.care_list as
with closed as materialized (select * from scores.closed_cause),

follow_up as materialized (select * from scores.follow_up),

open_cause as not materialized (
    select * from scores.call_cause
    where (source, member_id, subject_id) not in (select closed.* from closed)
),

-- A member has at most one cause from each score table, so the first causes are enough to fill the list.
candidate as (
    select first.source, first.member_id
    from ledger.source_state as state
    cross join
        lateral ( -- noqa: ST05
            select open_cause.* from open_cause
            where open_cause.source = state.source
            order by open_cause.priority, open_cause.place, open_cause.member_id
            limit state.call_capacity * (select count(*) from scores.current as own where own.source = state.source)
        ) as first
    union
    select source, member_id from follow_up
),

cause as materialized (
    select own.*
    from candidate
    cross join
        lateral ( -- noqa: ST05
            select open_cause.* from open_cause
            where open_cause.source = candidate.source and open_cause.member_id = candidate.member_id
            offset 0 -- noqa: AM09
        ) as own
    union all
    select source, member_id, 2, 0, '', null, null from follow_up
),

-- Places lie between -1 and 30, so one number orders by priority and then by place.
due as (
    select
        source, member_id, min(priority) as priority, min(100 * priority + place) as place,
        bool_or(priority = 2) as is_follow_up
    from cause
    group by source, member_id
),

chosen as (
    select first.*
    from ledger.source_state as state
    cross join
        lateral ( -- noqa: ST05
            select due.* from due
            where due.source = state.source
            order by due.is_follow_up desc, due.place asc, due.member_id asc
            limit state.call_capacity
        ) as first
),

listed as materialized (
    select
        chosen.source, chosen.member_id, chosen.priority, chosen.is_follow_up,
        row_number() over (partition by chosen.source order by chosen.place, chosen.member_id) as position,
        (
            array_agg(cause.reasons order by cause.priority, cause.place, cause.subject_id)
            filter (where cause.reasons is not null)
        )[1] as reasons,
        max(cause.remaining_risk) as remaining_risk,
        string_agg(cause.subject_id, ', ' order by cause.place, cause.subject_id)
        filter (where cause.priority = 3) as high_risks,
        string_agg(cause.subject_id, ', ' order by cause.place, cause.subject_id)
        filter (where cause.priority = 4) as rising_risks
    from chosen
    inner join cause on (chosen.source, chosen.member_id) = (cause.source, cause.member_id)
    group by chosen.source, chosen.member_id, chosen.priority, chosen.is_follow_up, chosen.place
)

select
    listed.source,
    listed.position,
    listed.member_id,
    concat_ws(
        '; ',
        case when listed.priority = 1 then 'Discharged ' || case member.as_of - stay.discharged_on
            when 0 then 'today' when 1 then 'yesterday' else (member.as_of - stay.discharged_on) || ' days ago'
        end end,
        case when listed.is_follow_up then 'Follow-up is due' end,
        'High risk: ' || replace(listed.high_risks, '_', ' '),
        'Rising risk: ' || replace(listed.rising_risks, '_', ' ')
    ) as why,
    contact.assignee,
    contact.next_contact_on,
    (array['discharge', 'follow-up', 'high risk', 'rising risk'])[listed.priority] as kind,
    listed.reasons,
    listed.remaining_risk,
    case when listed.priority = 1 then stay.discharged_on + 30 - member.as_of end as days_left,
    member.plan_member_id,
    member.age,
    member.sex,
    member.plan,
    member.in_hospice,
    member.attributes,
    stay.stay_id,
    stay.discharged_on,
    stay.provider_id as hospital_id,
    coalesce(diagnosis.description, nullif(split_part(stay.principal_diagnosis, ':', 2), '')) as diagnosis,
    stay.discharged_to,
    contact.outcome as last_outcome,
    case when contact.outcome is not null then contact.recorded_at end as last_contact_at,
    contact.note as last_note,
    member.as_of
from listed
cross join
    lateral ( -- noqa: ST05
        select own.* from reporting.member as own
        where own.source = listed.source and own.member_id = listed.member_id and own.is_enrolled
        offset 0 -- noqa: AM09
    ) as member
left join scores.last_stay as stay on (listed.source, listed.member_id) = (stay.source, stay.member_id)
left join lateral (
    select * from scores.last_contact as last
    where last.source = listed.source and last.member_id = listed.member_id -- noqa: RF03
    offset 0 -- noqa: AM09
) as contact on true
left join core.description as diagnosis
    on (diagnosis.source, diagnosis.kind, diagnosis.code) = (stay.source, 'diagnosis', stay.principal_diagnosis);

select scores.describe(
    'reporting.care_list', 'One row for each living, enrolled member to reach today, up to care.capacity.',
    'source', 'The family of files that the member comes from.',
    'position', '1 is the member to call first in the source. A contact takes a member out, and the rest move up.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'why', 'Every cause for the call, separated by semicolons.',
    'assignee', 'Who has been given the member, if anyone.',
    'next_contact_on', 'The date that the last contact set. If it lies ahead, a new admission has brought them back.',
    'kind', 'The first cause, in the order of the list: discharge, follow-up, high risk or rising risk.',
    'reasons', 'What lies behind the leading score.',
    'remaining_risk', 'After a discharge, the probability of an unplanned return from as_of to day 30.',
    'days_left', 'After a discharge, the days from as_of to day 30.',
    'plan_member_id', 'The plan''s own member_id, where the source has one.',
    'age', 'Completed years.',
    'sex', 'Female or male; empty if unknown.',
    'plan', 'The plans that cover the member, where the roster names them.',
    'in_hospice', 'Whether the member is in hospice, as in reporting.member.',
    'attributes', 'The columns that a mapping passes through, as JSON text: attributes::jsonb ->> ''practice''.',
    'stay_id', 'The member''s last acute stay, however long ago.',
    'discharged_on', 'When that stay ended.',
    'hospital_id', 'Its hospital.',
    'diagnosis', 'Its principal diagnosis, in words where there are any.',
    'discharged_to', 'Where it left the member, such as home or nursing facility.',
    'last_outcome', 'The outcome of the last contact.',
    'last_contact_at', 'When that was recorded.',
    'last_note', 'Its note.',
    'as_of', 'The date of the run.'
);
