-- Every claim and member is built.
create temporary view line_to_build as select * from delivered_line;
create temporary view span_to_build as select * from delivered_span;
create temporary view claim_to_build as
select * from core.claim
where source = :source and exists (select 1 from build_file); -- so that it ends with the transaction
create temporary view version_built as
select * from core.claim_or_fill
where source = :source and exists (select 1 from build_file);
