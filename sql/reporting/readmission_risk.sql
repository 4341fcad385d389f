-- The days of a stay's 30 that are still to come. Null without a calendar.
create or replace function scores.days_left(discharged_at timestamp, data_date date) returns integer
language sql immutable parallel safe as $$
    select case when data_date is not null then least(cast(discharged_at as date) + 30 - data_date, 30) end
$$;

-- One row for each stay discharged in the last 30 days (in MIMIC, any stay) that is not excluded.
create or replace view reporting.readmission_risk as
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
    risk.is_flagged,
    scores.days_left(risk.discharged_at, edition.data_date) as days_left,
    risk.days_to_return is not null as is_back,
    risk.days_to_return,
    decision.decision,
    decision.decided_by,
    decision.decided_at,
    decision.note as decision_note
from scores.current as edition
inner join scores.current_rank as place on edition.series_id = place.series_id
inner join scores.readmission as risk on place.series_id = risk.series_id and place.slot = risk.slot
left join scores.decision as decision
    on (decision.source, decision.subject, decision.subject_id) = (edition.source, 'stay', risk.stay_id);

-- The same for every published date.
create or replace view reporting.readmission_risk_history as
select
    edition.source,
    risk.stay_id,
    risk.member_id,
    risk.discharged_at,
    edition.as_of,
    edition.model_id,
    risk.score,
    place.ranks[risk.slot % 256 + 1] as rank,
    scores.tier(place.ranks[risk.slot % 256 + 1], edition.ranked_count) as tier,
    risk.reasons,
    risk.plan_member_id,
    risk.is_flagged,
    scores.days_left(risk.discharged_at, edition.data_date) as days_left,
    risk.days_to_return is not null as is_back,
    risk.days_to_return,
    decision.decision,
    decision.decided_by,
    decision.decided_at,
    decision.note as decision_note
from scores.published as edition
inner join scores.readmission as risk
    on edition.series_id = risk.series_id and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
inner join
    scores.rank_block as place
    on edition.edition_id = place.edition_id and risk.slot / 256 = place.block
left join scores.decision as decision
    on (decision.source, decision.subject, decision.subject_id) = (edition.source, 'stay', risk.stay_id)
where not edition.is_superseded;

select scores.describe(
    'reporting.readmission_risk',
    'One row for each stay discharged in the last 30 days (in MIMIC, any stay) and not excluded, on the newest date.',
    'source', 'The family of files that the stay comes from.',
    'stay_id', 'The id of the stay''s first admission.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'discharged_at', 'When the stay ended.',
    'as_of', 'The date of the run, even where the score was reused.',
    'model_id', 'The model that gave the score; see reporting.model.',
    'score', 'The probability of an unplanned return by day 30, from the day that the stay became known.',
    'rank', '1 is the highest score within the source. Ties go by stay_id.',
    'tier', 'high (top 5%), medium (next 15%) or low.',
    'reasons', 'The three things that moved the score most, each with its direction.',
    'plan_member_id', 'The plan''s own member_id, where the source has one.',
    'is_flagged', 'Whether the score reaches the threshold set for the team''s capacity or the target recall.',
    'days_left', 'Days from the data date to the end of the 30. Empty where the source has no calendar.',
    'is_back', 'Whether a next stay, planned or not, is already known to have begun within the 30 days.',
    'days_to_return', 'Days from discharge to that next stay.'
);
select scores.describe_decisions('reporting.readmission_risk');

comment on view reporting.readmission_risk_history is 'The rows of readmission_risk on every published date.';
select scores.describe_like('reporting.readmission_risk_history', 'reporting.readmission_risk');
