-- One row for each flag of a shard's members that has enough at stake. The subquery keeps Postgres from reading
-- every flag of the plan.
select
    claim_key, claim_version, claim_id, member_id, provider_id, care_setting, service_date, paid_amount, likely_amount,
    reasons, excess_amount as amount_at_stake, service_date + :look_back_days as last_day
from (
    select * from scores.claim
    where series_id = :series_id and removed_in is null and core.in_shard(member_id, :shard)
    offset 0 -- noqa: AM09
) as claim -- noqa: AL05
where is_flagged and excess_amount > 0 and excess_amount >= :minimum_amount;
