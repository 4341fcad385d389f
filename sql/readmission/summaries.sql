-- One row for each version of each yearly summary of these members.
select
    member_id,
    year,
    conditions,
    part_b_months,
    hmo_months,
    part_d_months,
    inpatient_paid,
    outpatient_paid,
    professional_paid,
    known_on,
    core.trainable_on(known_on, dated_on, :first_delivery) as trainable_on,
    case when replaced_on <= :as_of then replaced_on end as replaced_on
from core.member_year
where source = :source and known_on <= :as_of and member_id = any(:members);
