-- One row for each known version of each claim of the listed members: admissions of any date, and the rest from
-- a date on. A version that the first delivery replaced is left out, as its replacement dates itself.
select
    cast(listed.place - 1 as integer) as member,
    core.trainable_on(claim.known_on, claim.dated_on, :first_delivery) as trainable_on,
    case when claim.replaced_on <= :as_of then claim.replaced_on end as replaced_on,
    coalesce(claim.to_date, claim.from_date) as served_on,
    cast(array_position(cast(:claim_types as text[]), claim.claim_type) - 1 as smallint) as kind,
    cast(coalesce(claim.paid_amount, 0) * 100 as bigint) as cents,
    -- The bills of one long stay all start on its first day, so only the last one's nights count.
    case
        when claim.claim_type != 'inpatient' or claim.discharged_to = 'still in hospital' then 0
        else greatest(claim.to_date - claim.from_date, 1)
    end as nights,
    coalesce(claim.is_emergency, claim.admission_type = 'emergency' or core.has_emergency_visit(claim.services), false)
        as is_emergency,
    coalesce(hashtext(claim.provider_id), 0) as provider,
    concat_ws(' ', claim.principal_diagnosis, claim.diagnoses) as diagnoses
from core.claim as claim
inner join json_array_elements_text(:members) with ordinality as listed (member_id, place)
    on claim.member_id = listed.member_id
where
    claim.source = :source and claim.known_on <= :as_of
    and coalesce(claim.replaced_on != :first_delivery, true)
    and coalesce(claim.to_date, claim.from_date)
    >= case when claim.claim_type = 'inpatient' then date '0001-01-01' else cast(:since as date) end;
