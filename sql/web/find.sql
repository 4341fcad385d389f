-- One row for each member, live claim and provider with an id.
select
    'member' as kind, source, member_id, cast(null as text) as claim_id, cast(null as bigint) as claim_key,
    cast(null as text) as provider_id
from scores.newest_member
where :id in (member_id, plan_member_id)
union all
select 'claim', source, member_id, claim_id, claim_key, provider_id from scores.newest_claim
where claim_id = :id
union all
select 'provider', source, null, null, null, provider_id from reporting.provider_anomaly
where provider_id = :id
order by kind desc, source asc, member_id asc
limit 100;
