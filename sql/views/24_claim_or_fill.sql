-- One row for each version of each claim and of each fill. Its likenesses are the same whatever its id, and
-- whatever its payment and the leading zeros of its ids.
create or replace view core.claim_or_fill as
select
    source, 'claims' as kind, claim_key, claim_id, sent_digest, file_id, known_on, replaced_on, from_date, to_date,
    coalesce(paid_amount, 0) as paid_amount,
    array[
        hash_record_extended(
            row(ltrim(member_id, '0'), from_date, to_date, paid_amount, services, principal_diagnosis), 0
        ),
        hash_record_extended(row(ltrim(member_id, '0'), from_date, ltrim(claim_id, '0'), lower(data_source)), 0)
    ] as likenesses
from core.claim
union all
select
    source, 'fills', coalesce(claim_key, hashtextextended(fill_id, 0)), claim_id, sent_digest, file_id, known_on,
    replaced_on, filled_on, filled_on as to_date, coalesce(cost, 0),
    array[
        hash_record_extended(row(ltrim(member_id, '0'), filled_on, cost, ndc), 0),
        hash_record_extended(row(ltrim(member_id, '0'), filled_on, ltrim(fill_id, '0'), ndc), 0)
    ]
from core.drug_fill;
