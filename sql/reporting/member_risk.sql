-- One row for each living, enrolled member and scorer.
select scores.create_worklist('member_risk', 'scores.member', $$
select
    edition.source,
    edition.sheet as scorer,
    risk.member_id,
    risk.plan_member_id,
    edition.as_of,
    edition.model_id,
    risk.score,
    place.rank,
    scores.tier(place.rank, edition.ranked_count) as tier,
    risk.reasons,
    risk.score_change,
    risk.admission_probability,
    risk.scored_through,
    decision.decision,
    decision.decided_by,
    decision.decided_at,
    decision.note as decision_note,
    risk.high_cost_probability
from {rows}
left join scores.member_decision as decision
    on (edition.source, edition.sheet, risk.member_id) = (decision.source, decision.scorer, decision.subject_id)
$$, is_long => false);

select scores.describe(
    'reporting.member_risk', 'One row for each living, enrolled member and scorer, on the newest published date.',
    'source', 'The family of files that the member comes from.',
    'scorer', 'The question, such as hospital_days, heart_attack or cost.',
    'member_id', 'The member, as the source names them. In claims, the person_id.',
    'plan_member_id', 'The plan''s own member_id, where the source has one.',
    'as_of', 'The date of the run, even where the score was reused.',
    'model_id', 'The model that gave the score; see reporting.model.',
    'score', 'The days in hospital or dollars to expect in the next 12 months; the chance of a heart attack in 3.',
    'rank', '1 is the highest score within the source and scorer. Ties go by member_id. Empty with no score.',
    'tier', 'high (top 5%), medium (next 15%) or low; unknown, with no score, under three months of enrolment.',
    'reasons', 'The conditions and events that raised the score most; or why there is no score.',
    'score_change',
    'The score less what the same model makes of the member as known a month before. Empty if too new.',
    'admission_probability', 'For hospital_days, the probability of any day in hospital in the next 12 months.',
    'scored_through', 'The last day of the history behind the score. Empty where the source has no dates.',
    'high_cost_probability', 'For cost, the probability of being among the 5% of members who cost most.'
);
select scores.describe_decisions('reporting.member_risk');

comment on view reporting.member_risk_history is
'One row for each living, enrolled member and scorer, on every published date.';
select scores.describe_like('reporting.member_risk_history', 'reporting.member_risk');
