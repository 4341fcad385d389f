-- One row for each group of members, for each current model's held-out rows and each scorer's published scores.
create or replace view reporting.subgroup as
with figures as (
    select 'published' as basis, subgroup.* from scores.subgroup as subgroup
    union all
    select
        'held out', model.source, model.scorer, held.dimension, held.subgroup, held.is_hidden,
        held.scored, held.observed, held.expected, held.auroc, held.auroc_low, held.auroc_high,
        held.predicted_total, held.actual_total
    from models.model as model
    cross join lateral jsonb_populate_recordset(cast(null as scores.subgroup), model.card -> 'subgroups') as held
    where model.model_id in (select edition.model_id from scores.current as edition)
)

select
    source,
    scorer,
    basis,
    dimension,
    subgroup,
    is_hidden,
    scored,
    observed,
    expected,
    observed / nullif(expected, 0) as observed_to_expected,
    auroc,
    auroc_low,
    auroc_high,
    predicted_total,
    actual_total,
    predicted_total / nullif(actual_total, 0) as predicted_to_actual
from figures;

select scores.describe(
    'reporting.subgroup', 'One row for each scorer, basis and group of members by age, sex or race.',
    'source', 'The family of files.',
    'scorer', 'The question that is scored, such as readmission.',
    'basis', 'held out: the current model''s test rows. published: the last 12 months of scores with known outcomes.',
    'dimension', 'age, sex or race.',
    'subgroup', 'The group.',
    'is_hidden', 'Figures are null: under 11 members had, or lacked, the event here, or subtraction would show it.',
    'scored', 'Scores with a known outcome.',
    'observed', 'How many were followed by the event.',
    'expected', 'How many the probabilities foretold.',
    'observed_to_expected', 'Observed over expected. Above 1, the group''s scores were too low.',
    'auroc', 'The chance that, within the group, one with the event outranked one without.',
    'auroc_low', 'The low end of its 95% interval.',
    'auroc_high', 'The high end of its 95% interval.',
    'predicted_total', 'The sum of the scores: events, days or dollars.',
    'actual_total', 'The sum of what followed, in the same unit.',
    'predicted_to_actual', 'The first over the second. Above 1, the scores were too high.'
);
