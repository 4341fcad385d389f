-- One row for each rule that a live claim of the source breaks.
select replace(rule, '_', ' ') as rule, count(*) as claims
from reporting.claim_rule_hit
where source = :source
group by rule
order by count(*) desc, rule asc;
