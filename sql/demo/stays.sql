-- One row for each of a source's recent discharges that are likeliest to return, and can still be called.
select
    member_id as member,
    cast(discharged_at as date) as discharged,
    to_char(score * 100, 'FM990%') as risk,
    cast(days_left as text) as days_left,
    reasons
from reporting.readmission_risk
where source = :source and is_open is not false and not is_back
order by rank limit :rows;
