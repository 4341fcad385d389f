-- The chance of a return from today on, for a member who is not yet back: from the chance for all 30 days, and the
-- share of readmissions that come on today's day of the window or later.
create or replace function scores.remaining_risk(score double precision, share double precision)
returns double precision language sql immutable parallel safe as $$
    select round(cast(score * share / nullif(1 - score * (1 - share), 0) as numeric), 6)
$$;

-- One row for each discharge of a living, enrolled member in the 30 days to the data date (in MIMIC, any stay).
select scores.create_worklist('readmission_risk', 'scores.readmission', $$
select
    edition.source,
    risk.stay_id,
    risk.member_id,
    risk.discharged_at,
    edition.as_of,
    edition.model_id,
    risk.score,
    place.rank,
    scores.tier(place.rank, edition.ranked_count) as tier,
    risk.reasons,
    risk.plan_member_id,
    risk.is_flagged and today.is_open is not false as is_flagged,
    case when today.day is not null then greatest(30 - today.day, 0) end as days_left,
    risk.days_to_return is not null as is_back,
    risk.days_to_return,
    decision.decision,
    decision.decided_by,
    decision.decided_at,
    decision.note as decision_note,
    today.is_open,
    case
        when today.is_open and risk.days_to_return is null
            then scores.remaining_risk(risk.score, cast(model.share_to_come ->> today.day as double precision))
        when today.day is not null then 0
    end as remaining_risk
from {rows}
cross join lateral (
    select day, day <= 30 as is_open
    from (
        select case when edition.data_date is not null then edition.as_of - cast(risk.discharged_at as date) end
    ) as since (day)
) as today
left join (
    -- Planned by itself, so that a card is not opened for each row.
    select model_id, card -> 'share_to_come' as share_to_come from models.model where scorer = 'readmission' offset 0
) as model on edition.model_id = model.model_id
left join scores.decision as decision
    on
        (decision.source, decision.subject, decision.subject_id, decision.member_id)
        = (edition.source, 'stay', risk.stay_id, risk.member_id)
$$, is_long => false);

select scores.describe(
    'reporting.readmission_risk',
    'One row for each discharge of a living, enrolled member in the 30 days to the data date (in MIMIC, any stay).',
    'source', 'The family of files that the stay comes from.',
    'stay_id', 'The id of the stay''s first admission.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'discharged_at', 'When the stay ended.',
    'as_of', 'The date of the run, even where the score was reused.',
    'model_id', 'The model that gave the score; see reporting.model.',
    'score', 'The probability of an unplanned return within 30 days of discharge.',
    'rank', '1 is the highest score within the source. Ties go by stay_id.',
    'tier', 'high (top 5%), medium (next 15%) or low.',
    'reasons', 'The conditions and events that raised the score most, up to three.',
    'plan_member_id', 'The plan''s own member_id, where the source has one.',
    'is_flagged', 'Whether the window is open and the score reaches the threshold for the capacity or target recall.',
    'days_left', 'Days from as_of to day 30, and 0 after it. Empty where the source has no calendar.',
    'is_back', 'Whether a next stay, planned or not, is already known to have begun within the 30 days.',
    'days_to_return', 'Days from discharge to that next stay.',
    'is_open', 'Whether as_of is day 30 or earlier. A claim can come too late for that. Empty with no calendar.',
    'remaining_risk', 'The probability of an unplanned return from as_of to day 30; 0 once back or past day 30.'
);
select scores.describe_decisions('reporting.readmission_risk');

comment on view reporting.readmission_risk_history is 'The rows of readmission_risk on every published date.';
select scores.describe_like('reporting.readmission_risk_history', 'reporting.readmission_risk');
