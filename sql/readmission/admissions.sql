-- One row for each version of each admission known by the as-of date, but for those that end before they start.
select
    claim_id,
    member_id,
    provider_id,
    coalesce(admitted_at, from_date) as admitted_at,
    coalesce(discharged_at, to_date) as discharged_at,
    died_at,
    admission_type,
    discharged_to,
    principal_diagnosis,
    diagnoses,
    procedures,
    known_on,
    core.trainable_on(known_on, dated_on, :first_delivery) as trainable_on,
    case when replaced_on <= :as_of then replaced_on end as replaced_on
from core.claim
where
    source = :source and known_on <= :as_of and claim_type = 'inpatient'
    and coalesce(discharged_at, to_date) >= coalesce(admitted_at, from_date);
