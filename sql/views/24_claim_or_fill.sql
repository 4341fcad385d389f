-- One row for each version of each claim and of each fill, with what tells whether two are the same under other ids.
create or replace view core.claim_or_fill as
select
    source, 'claims' as kind, claim_key, claim_id, sent_digest, file_id, known_on, replaced_on, from_date, to_date,
    coalesce(paid_amount, 0) as paid_amount, member_id, data_source, services, principal_diagnosis, dated_on
from core.claim
union all
select
    source, 'fills', coalesce(claim_key, hashtextextended(fill_id, 0)), claim_id, sent_digest, file_id, known_on,
    replaced_on, filled_on, filled_on as to_date, coalesce(cost, 0), member_id, null, ndc, null, dated_on
from core.drug_fill;
