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
    decision.decision, decision.decided_by, decision.decided_at, decision.note as decision_note
from scores.current as edition
inner join scores.current_rank as place on edition.series_id = place.series_id
inner join scores.provider as provider on place.series_id = provider.series_id and place.slot = provider.slot
left join scores.decision as decision
    on (decision.source, decision.subject, decision.subject_id) = (edition.source, 'provider', provider.provider_id);

comment on view reporting.provider_anomaly is 'One row for each provider, ranked by its flags against its peers''.';
comment on column reporting.provider_anomaly.source is 'The family of files that the claims came from.';
comment on column reporting.provider_anomaly.provider_id is 'The facility or biller.';
comment on column reporting.provider_anomaly.as_of is 'The date of the run.';
comment on column reporting.provider_anomaly.model_id is 'The model that scored the claims; see reporting.model.';
comment on column reporting.provider_anomaly.claims is 'Its live claims.';
comment on column reporting.provider_anomaly.flagged is 'How many of them are flagged.';
comment on column reporting.provider_anomaly.expected_flagged is
'How many flags as many claims of the same types draw across all providers.';
comment on column reporting.provider_anomaly.paid_amount is 'Dollars paid on all its claims.';
comment on column reporting.provider_anomaly.excess_amount is 'Dollars at stake on its flagged claims.';
comment on column reporting.provider_anomaly.score is
'Flags over expected flags, shrunk towards 1 where there are few claims. 3 is three times the peers'' rate.';
comment on column reporting.provider_anomaly.rank is '1 is the highest score in the source. Ties go by provider id.';
select scores.describe_decisions('reporting.provider_anomaly');
