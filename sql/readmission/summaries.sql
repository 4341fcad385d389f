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
    valid_from,
    valid_to
from :versions
where member_id = any(:members);
