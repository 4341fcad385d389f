-- One row for each principal diagnosis and DRG of a source that has no description yet. BSA's DRGs are its own.
select coded.kind, coded.code
from (select distinct principal_diagnosis, drg from core.claim where source = :source) as claim
cross join lateral unnest(array['diagnosis', 'drg'], array[claim.principal_diagnosis, claim.drg]) as coded (kind, code)
where coded.code is not null and (coded.kind = 'diagnosis' or :source != 'cms_bsa')
except
select kind, code from core.description
where source = :source;
