-- One row for each code of the claims just built that has no description, type or severity yet. BSA's DRGs are its own.
with claim as (
    select distinct principal_diagnosis, drg, case when is_admission and drg is not null then diagnoses end as diagnoses
    from claim_built
)

select coded.kind, coded.code
from claim
cross join
    unnest(array['diagnosis', 'drg', 'drg type'], array[claim.principal_diagnosis, claim.drg, claim.drg])
        as coded (kind, code)
where coded.code is not null and (coded.kind = 'diagnosis' or :source != 'cms_bsa')
union
select 'severity', code from claim, string_to_table(claim.diagnoses, ' ') as code
where starts_with(code, '10:')
except
select kind, code from core.description
where source = :source;
