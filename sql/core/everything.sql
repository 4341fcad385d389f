-- After a whole build, every version is new. The views end with the transaction, as build_file does.
create temporary view version_built as
select * from core.claim_or_fill
where source = :source and exists (select 1 from build_file);

create temporary view claim_built as
select * from core.claim
where source = :source and exists (select 1 from build_file);

create temporary view claim_change as select 1 as change, * from version_built;

create temporary view member_change as
select 1 as change, * from core.member
where source = :source and exists (select 1 from build_file);
