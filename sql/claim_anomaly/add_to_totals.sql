-- Adds a version's changes to each provider's totals.
delete from scores.provider_total
where series_id = :series_id and :is_first;

insert into scores.provider_total as total
select
    :series_id, provider_id, claim_type, sum(change), coalesce(sum(change) filter (where is_flagged), 0),
    coalesce(sum(change * paid_amount), 0), coalesce(sum(change * excess_amount) filter (where is_flagged), 0)
from (:changes) as changes -- noqa: AL05
where provider_id is not null
group by provider_id, claim_type
on conflict (series_id, provider_id, claim_type) do update
    set
        claims = total.claims + excluded.claims,
        flagged = total.flagged + excluded.flagged,
        paid_amount = total.paid_amount + excluded.paid_amount,
        excess_amount = total.excess_amount + excluded.excess_amount;
