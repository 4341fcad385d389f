-- One row for each live claim, with its member's sex and age and the rules that it breaks in some series of
-- hits. The fingerprint covers all that its score and reasons depend on, the model aside. All of a member's
-- claims share a draw, which decides their fold.
with hit as (
    select
        claim_key,
        string_agg(
            concat(rule, chr(9), line_number, chr(9), amount, chr(9), reason), chr(10) order by rule, line_number
        ) as rules
    from scores.claim_rule_hit
    where series_id = any(cast(:hit_series as integer[])) and removed_in is null and core.in_shard(member_id, :shard)
    group by claim_key
)

select
    hashtextextended(
        concat(claim.claim_key, member.sex, member.birth_date, claim.care_setting, claim.lines_digest, hit.rules),
        claim.fingerprint
    ) as fingerprint,
    claim.fingerprint as claim_version,
    hashtextextended(coalesce(claim.member_id, claim.claim_id), :seed) & 65535 as draw,
    claim.claim_id,
    claim.member_id,
    claim.provider_id,
    claim.claim_type,
    claim.care_setting,
    claim.from_date as service_date,
    claim.paid_amount,
    case when claim.to_date >= claim.from_date then claim.to_date - claim.from_date end as days,
    claim.units,
    coalesce(member.sex, claim.sex) as sex,
    case when claim.from_date >= member.birth_date then least((claim.from_date - member.birth_date) * 4 / 1461, 100) end
        as age,
    claim.age_band,
    claim.stay_band,
    claim.payment_quintile,
    claim.drg,
    claim.principal_diagnosis,
    claim.diagnoses,
    claim.procedures,
    claim.services,
    claim.modifiers,
    cast(claim.discharged_to != 'home' as integer) as is_sent_on,
    claim.claim_key,
    hit.rules
from core.claims(:source, :as_of) as claim
left join core.members(:source, :as_of) as member
    on claim.member_id = member.member_id and core.in_shard(member.member_id, :shard)
left join hit on claim.claim_key = hit.claim_key
where core.in_shard(claim.member_id, :shard);
