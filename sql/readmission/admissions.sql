-- One row for each version of each admission, but for those that end before they start.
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
    valid_from,
    valid_to
from :versions
where is_admission and coalesce(discharged_at, to_date) >= coalesce(admitted_at, from_date);
