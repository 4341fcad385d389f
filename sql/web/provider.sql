-- One row: a provider, with the key by which a form tells that someone has decided since.
select
    *,
    scores.export_key(provider_id, 0, decision, decision_note) as review_key
from reporting.provider_anomaly
where source = :source and provider_id = :provider_id;
