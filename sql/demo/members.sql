-- One row for each of the members that a scorer ranks highest in a source.
select
    member_id as member,
    case :outcome
        when 'event' then to_char(score * 100, 'FM990.0%')
        when 'count' then to_char(score, 'FM990.0 ') || :unit
        else to_char(score, 'FM$999,999,990')
    end as forecast,
    reasons
from reporting.member_risk
where source = :source and scorer = :scorer and rank <= :rows
order by rank;
