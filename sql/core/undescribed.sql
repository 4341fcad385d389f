-- One row for each principal diagnosis of a source that has no description yet.
select principal_diagnosis from core.claim
where source = :source and principal_diagnosis is not null
except
select code from core.diagnosis
where source = :source
order by 1;
