-- One row for each member with an admission.
select member_id, count(*) as admissions from core.claims(:source, :as_of)
where is_admission
group by member_id;
