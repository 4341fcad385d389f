-- One row for each provider with a live claim.
create or replace view reporting.provider_anomaly as
select
    edition.source,
    provider.provider_id,
    edition.as_of,
    edition.model_id,
    provider.claims,
    provider.flagged,
    provider.expected_flagged,
    provider.paid_amount,
    provider.excess_amount,
    provider.score,
    place.rank,
    decision.decision, decision.decided_by, decision.decided_at, decision.note as decision_note,
    provider.specialty,
    provider.reasons,
    provider.amount_at_stake
from scores.current as edition
inner join scores.current_rank as place on edition.series_id = place.series_id
inner join scores.provider as provider on place.series_id = provider.series_id and place.slot = provider.slot
left join scores.decision as decision
    on (decision.source, decision.subject, decision.subject_id) = (edition.source, 'provider', provider.provider_id);

select scores.describe(
    'reporting.provider_anomaly', 'One row for each provider, ranked by its flags against its peers''.',
    'source', 'The family of files that the claims came from.',
    'provider_id', 'The facility or biller.',
    'as_of', 'The date of the run.',
    'model_id', 'The model that scored the claims; see reporting.model.',
    'claims', 'Its live claims.',
    'flagged', 'How many of them are flagged.',
    'expected_flagged', 'How many flags as many claims of the same types draw across all providers.',
    'paid_amount', 'Dollars paid on all its claims.',
    'excess_amount', 'Dollars at stake on its flagged claims.',
    'score',
    'Flags over expected flags, shrunk towards 1 where there are few claims. 3 is three times the peers'' rate.',
    'rank', '1 is the highest score in the source. Ties go by provider id.',
    'specialty', 'As the reference folder gives it; else inferred from what it bills, or else its care setting.',
    'reasons', 'How it stands out from its specialty, separated by semicolons. Empty if it does not.',
    'amount_at_stake', 'The largest of the amounts in its reasons, which can overlap.'
);
select scores.describe_decisions('reporting.provider_anomaly');
