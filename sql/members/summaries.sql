-- One row for each known version of each yearly summary of the listed members. It serves from its year's last day.
select
    cast(listed.place - 1 as integer) as member,
    core.trainable_on(summary.known_on, summary.dated_on, :first_delivery) as trainable_on,
    case when summary.replaced_on <= :as_of then summary.replaced_on end as replaced_on,
    make_date(summary.year, 12, 31) as served_on,
    summary.conditions,
    summary.part_a_months,
    summary.part_b_months,
    summary.hmo_months,
    summary.part_d_months,
    summary.inpatient_paid,
    summary.outpatient_paid,
    summary.professional_paid
from core.member_year as summary
inner join json_array_elements_text(:members) with ordinality as listed (member_id, place)
    on summary.member_id = listed.member_id
where
    summary.source = :source and summary.known_on <= :as_of
    and coalesce(summary.replaced_on != :first_delivery, true);
