-- One row for each principal diagnosis and DRG of a source that has no description or type yet. BSA's are its own.
select coded.kind, coded.code
from (select distinct principal_diagnosis, drg from core.claim where source = :source) as claim
cross join
    unnest(array['diagnosis', 'drg', 'drg type'], array[claim.principal_diagnosis, claim.drg, claim.drg])
        as coded (kind, code)
where coded.code is not null and (coded.kind = 'diagnosis' or :source != 'cms_bsa')
except
select kind, code from core.description
where source = :source;
