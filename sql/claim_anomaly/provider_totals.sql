-- One row for each provider and claim type in one edition of the scored claims.
select
    provider_id,
    claim_type,
    count(*) as claims,
    count(*) filter (where is_flagged) as flagged,
    sum(paid_amount) as paid_amount,
    coalesce(sum(excess_amount) filter (where is_flagged), 0) as excess_amount
from scores.claim
where series_id = :series_id and scores.is_in(:edition_id, added_in, removed_in) and provider_id is not null
group by provider_id, claim_type
order by provider_id, claim_type;
