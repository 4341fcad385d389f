-- One row for each living, enrolled member who is due a call, of those whose last stay ended in the last 30 days, who
-- are at high or rising risk, or who were promised one. It is in a folder so that it is made after the views it reads.
create or replace view scores.due_call as
with last_stay as materialized (select * from scores.last_stay),

-- A dismissal holds for 180 days, or until the member is admitted.
dismissal as (
    select decision.source, decision.subject_id as member_id, decision.scorer
    from scores.member_decision as decision
    inner join scores.newest as newest on decision.source = newest.source
    left join last_stay on (decision.source, decision.subject_id) = (last_stay.source, last_stay.member_id)
    where
        decision.decision = 'dismissed' and newest.as_of < decision.as_of + 180
        and (last_stay.admitted_at >= decision.as_of) is not true
),

-- Rising: in the top fifth, and half as high again as a month before.
risk as (
    select
        edition.source, score.member_id, replace(edition.sheet, '_', ' ') as scorer, score.reasons,
        cast(place.rank as real) / edition.ranked_count as share_above,
        scores.tier(place.rank, edition.ranked_count) = 'high' as is_high
    from scores.current as edition
    inner join scores.current_rank as place
        on edition.series_id = place.series_id and place.rank <= cast(ceil(edition.ranked_count * 0.2) as integer)
    inner join scores.member as score on place.series_id = score.series_id and place.slot = score.slot
    where
        (scores.tier(place.rank, edition.ranked_count) = 'high' or score.score_change >= score.score / 3)
        and not exists (
            select 1 from dismissal
            where
                (dismissal.source, dismissal.member_id, dismissal.scorer)
                = (edition.source, score.member_id, edition.sheet)
        )
),

cause as (
    select
        stay.source, stay.member_id, 1 as priority, -coalesce(risk.remaining_risk, 0) as place, risk.reasons,
        cast(null as text) as scorer, risk.remaining_risk
    from last_stay as stay
    inner join scores.newest as newest on stay.source = newest.source
    left join reporting.readmission_risk as risk
        on (stay.source, stay.member_id, stay.stay_id) = (risk.source, risk.member_id, risk.stay_id)
    where
        stay.exclusion is null and newest.as_of - cast(stay.discharged_at as date) between 0 and 30
        and risk.decision is distinct from 'dismissed'
    union all
    select contact.source, contact.member_id, 2, 0, null, null, null
    from scores.last_contact as contact
    inner join scores.newest as newest on contact.source = newest.source
    where contact.is_follow_up and contact.next_contact_on <= newest.as_of
    union all
    select source, member_id, case when is_high then 3 else 4 end, share_above, reasons, scorer, null from risk
),

due as (
    select
        source, member_id, min(priority) as priority, bool_or(priority = 2) as is_follow_up,
        (array_agg(place order by priority, place))[1] as place,
        (array_agg(reasons order by priority, place, scorer) filter (where reasons is not null))[1] as reasons,
        max(remaining_risk) as remaining_risk,
        string_agg(scorer, ', ' order by place, scorer) filter (where priority = 3) as high_risks,
        string_agg(scorer, ', ' order by place, scorer) filter (where priority = 4) as rising_risks
    from cause
    group by source, member_id
)

select
    due.*, contact.assignee, contact.outcome, contact.next_contact_on, contact.note, contact.recorded_at,
    stay.stay_id, stay.provider_id, stay.principal_diagnosis, stay.discharged_to,
    cast(stay.discharged_at as date) as discharged_on,
    member.plan_member_id, member.sex, member.age, member.in_hospice, member.plan, member.attributes, member.as_of
from due
inner join reporting.member as member
    on (due.source, due.member_id) = (member.source, member.member_id) and member.is_enrolled
left join last_stay as stay on (due.source, due.member_id) = (stay.source, stay.member_id)
left join scores.last_contact as contact on (due.source, due.member_id) = (contact.source, contact.member_id)
where
    contact.outcome is null
    or contact.next_contact_on <= member.as_of
    or (contact.outcome != 'opted out' and stay.admitted_at > coalesce(contact.last_admitted_at, '-infinity'));

-- As many of those as the team can call. A promised call is never the one that is left out.
create or replace view reporting.care_list as
with chosen as (
    select
        *,
        row_number() over (
            partition by source order by is_follow_up desc, priority asc, place asc, discharged_on desc, member_id asc
        ) as turn
    from scores.due_call
)

select
    chosen.source,
    row_number() over (partition by chosen.source order by chosen.priority, chosen.place, chosen.turn) as position,
    chosen.member_id,
    concat_ws(
        '; ',
        case when chosen.priority = 1 then 'Discharged ' || case chosen.as_of - chosen.discharged_on
            when 0 then 'today' when 1 then 'yesterday' else (chosen.as_of - chosen.discharged_on) || ' days ago'
        end end,
        case when chosen.is_follow_up then 'Follow-up is due' end,
        'High risk: ' || chosen.high_risks,
        'Rising risk: ' || chosen.rising_risks
    ) as why,
    chosen.assignee,
    chosen.next_contact_on,
    (array['discharge', 'follow-up', 'high risk', 'rising risk'])[chosen.priority] as kind,
    chosen.reasons,
    chosen.remaining_risk,
    case when chosen.priority = 1 then chosen.discharged_on + 30 - chosen.as_of end as days_left,
    chosen.plan_member_id,
    chosen.age,
    chosen.sex,
    chosen.plan,
    chosen.in_hospice,
    chosen.attributes,
    chosen.stay_id,
    chosen.discharged_on,
    chosen.provider_id as hospital_id,
    coalesce(diagnosis.description, nullif(split_part(chosen.principal_diagnosis, ':', 2), '')) as diagnosis,
    chosen.discharged_to,
    chosen.outcome as last_outcome,
    case when chosen.outcome is not null then chosen.recorded_at end as last_contact_at,
    chosen.note as last_note,
    chosen.as_of
from chosen
left join ledger.source_state as state on chosen.source = state.source
left join core.description as diagnosis
    on (diagnosis.source, diagnosis.kind, diagnosis.code) = (chosen.source, 'diagnosis', chosen.principal_diagnosis)
where chosen.turn <= state.call_capacity;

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
