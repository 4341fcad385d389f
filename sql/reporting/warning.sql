-- One row for each thing that monitoring has found and that someone should look into.
create or replace view reporting.warning as
with volume as (
    select distinct on (source) * from reporting.monthly_volume
    where is_complete
    order by source asc, month desc
),

-- Of a model that ranks its features, only the ones that it leans on are worth a warning. History grows
-- every month by itself.
drift as (
    select
        found.source, found.scorer, found.as_of,
        array_agg(found.feature order by found.psi desc, found.feature asc) as features
    from reporting.monthly_drift as found
    inner join models.model as model on found.model_id = model.model_id
    where
        found.is_latest and found.verdict = 'drifted' and found.feature not like '%months of history'
        and (
            found.feature = 'score'
            or model.card -> 'top_features' is null
            or exists (
                select 1 from jsonb_array_elements(model.card -> 'top_features') as top (pair)
                where found.feature = any(string_to_array(top.pair ->> 0, ': ') || (top.pair ->> 0))
            )
        )
    group by found.source, found.scorer, found.as_of
),

outcome as (
    select distinct on (source, scorer)
        *,
        coalesce('of ' || to_char(month, 'FMMonth YYYY'), 'that were published') as period
    from reporting.monthly_outcome
    where observed + expected >= 10
    order by source asc, scorer asc, month desc
)

select
    source,
    cast(null as text) as scorer,
    'volume' as kind,
    format(
        'Claim volume is fading: %s has %s claims, %s%% of the usual %s. Scores that count claims will run low.',
        to_char(month, 'FMMonth YYYY'), to_char(claims, 'FM999,999,990'),
        round(100.0 * claims / usual_claims), to_char(usual_claims, 'FM999,999,990')
    ) as message
from volume
where is_low
union all
select
    source,
    scorer,
    'drift',
    format(
        'Drifted from the training rows as of %s: %s%s.', to_char(as_of, 'YYYY-MM-DD'),
        array_to_string(features[1:3], '; '), '; and ' || nullif(greatest(cardinality(features) - 3, 0), 0) || ' more'
    )
from drift
union all
select
    source,
    scorer,
    'calibration',
    format('The scores %s foretold %s events, and there were %s.', period, round(expected), observed)
from outcome
where observed_to_expected not between 0.8 and 1.25 and abs(observed - expected) > 3 * sqrt(greatest(expected, 1))
union all
select
    outcome.source,
    outcome.scorer,
    'discrimination',
    format(
        'The scores %s had an AUROC of %s; their model had %s on held-out rows.',
        outcome.period, to_char(outcome.auroc, 'FM0.00'), to_char(metric.value, 'FM0.00')
    )
from outcome
inner join reporting.model_metric as metric on outcome.model_id = metric.model_id
where
    metric.is_chosen and metric.metric = 'auroc'
    and outcome.observed >= 20 and outcome.auroc_high < metric.value - 0.05
union all
select source, null, 'failure', format('Monitoring of %s failed. %s', subject, problem)
from scores.monitored
where problem is not null;

select scores.describe(
    'reporting.warning', 'One row for each finding of monitoring that someone should look into.',
    'source', 'The family of files.',
    'scorer', 'The scorer, unless the finding is about the whole source.',
    'kind', 'volume, drift, calibration, discrimination, or failure of the monitoring itself.',
    'message', 'The finding in a sentence.'
);
