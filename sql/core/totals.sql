-- One row for each total that a run as of a date would publish.
select care_setting || ' claims' as what, count(*) as number, sum(paid_amount) as dollars, 1 as place
from core.claims(:source, :as_of)
group by care_setting
union all
select 'claims in all', count(*), coalesce(sum(paid_amount), 0), 2 from core.claims(:source, :as_of)
union all
select 'fills', count(*), sum(cost), 3 from core.drug_fills(:source, :as_of)
having count(*) > 0
union all
select 'members', count(enrolment), null, 4 from core.members(:source, :as_of)
order by place asc, dollars desc, what asc;
