-- One row for each rule that a live claim of the source breaks.
select replace(rule, '_', ' ') as rule, count(*) as claims
from reporting.claim_rule_hit
where source = :source
group by claim_rule_hit.rule
order by count(*) desc, claim_rule_hit.rule asc;
