-- One row for each claim to train on: all of a care setting, or about :most of them, chosen by hash.
with setting as (
    select care_setting, least(1.0, cast(:most as float) / count(*)) as share
    from core.claims(:source, :as_of)
    where :since is null or from_date >= :since
    group by care_setting
)

select
    claim.draw, claim.claim_type, claim.care_setting, claim.paid_amount, claim.days, claim.units, claim.sex, claim.age,
    claim.age_band, claim.stay_band, claim.payment_quintile, claim.drg, claim.principal_diagnosis, claim.diagnoses,
    claim.procedures, claim.services, claim.modifiers, claim.is_sent_on, claim.provider_id, claim.claim_id,
    claim.claim_key
from (:claims) as claim
inner join setting on claim.care_setting = setting.care_setting
where
    (hashint8extended(claim.claim_version, :seed) & 16777215) < setting.share * 16777216
    and (:since is null or claim.service_date >= :since);
