-- One row for each of the members that a scorer ranks highest in a source.
select
    member_id as member,
    case when scorer = 'hospital_days' then to_char(score, 'FM90.0 "days"') else to_char(score * 100, 'FM990.0%') end
        as forecast,
    reasons
from reporting.member_risk
where source = :source and scorer = :scorer and rank <= :rows
order by rank;
