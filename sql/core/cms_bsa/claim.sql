-- One statement for each row. BSA has no calendar, so its rows have always been known.
select
    file.file_id,
    file.delivered_on,
    file.precedence,
    date '0001-01-01' as dated_on,
    core.claim_key(claim.claim_id, null) as claim_key,
    claim.claim_id,
    'inpatient' as claim_type,
    claim.paid_amount,
    cast(claim.base_drg as text) as drg,
    claim.procedure as procedures,
    case claim.sex when 1 then 'male' else 'female' end as sex,
    claim.age_band,
    claim.stay_band,
    claim.payment_quintile
from raw.bsa_claim as claim
inner join build_file as file on claim.file_id = file.file_id;
