-- One row for each claim to train on: all of a claim type, or about :most of them, chosen by hash.
with claim_type as (
    select claim_type, least(1.0, cast(:most as float) / count(*)) as share
    from core.claims(:source, :as_of)
    where :since is null or from_date >= :since
    group by claim_type
)

select
    claim.draw, claim.claim_type, claim.paid_amount, claim.days, claim.units, claim.sex, claim.age, claim.age_band,
    claim.stay_band, claim.payment_quintile, claim.drg, claim.principal_diagnosis, claim.diagnoses,
    claim.procedures, claim.services, claim.modifiers
from (:claims) as claim
inner join claim_type on claim.claim_type = claim_type.claim_type
where
    (hashint8extended(claim.claim_version, :seed) & 16777215) < claim_type.share * 16777216
    and (:since is null or claim.service_date >= :since)
order by claim.claim_id;
