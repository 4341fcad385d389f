-- One row for each version of each yearly summary of the listed members. It serves from its year's last day.
select
    cast(listed.place - 1 as integer) as member,
    versions.valid_from,
    versions.valid_to,
    make_date(versions.year, 12, 31) as served_on,
    versions.conditions,
    versions.part_a_months,
    versions.part_b_months,
    versions.hmo_months,
    versions.part_d_months,
    versions.inpatient_paid,
    versions.outpatient_paid,
    versions.professional_paid
from :versions
inner join json_array_elements_text(:members) with ordinality as listed (member_id, place)
    on versions.member_id = listed.member_id;
