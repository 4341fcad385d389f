-- Takes those claims and their members out of core, and selects the rows from which they are built again.
create temporary table line_to_build on commit drop as
select * from delivered_line
where claim_id = any(cast(:ids as text[]));
analyze line_to_build;

-- A claim can tell of a death or of hospice, and a full roster bears on everyone.
create temporary table touched_member on commit drop as
select member_id from line_to_build
union
select member_id from delivered_span
where is_new or (select bool_or(span.is_full_roster) from delivered_span as span where span.is_new);
analyze touched_member;

create temporary table span_to_build on commit drop as
select * from delivered_span
where member_id in (select touched_member.member_id from touched_member);
analyze span_to_build;

create temporary view claim_to_build as
select * from core.claim
where source = :source and member_id = any(array(select touched_member.member_id from touched_member));

create temporary view version_built as
select * from core.claim_or_fill
where source = :source and claim_id = any(cast(:ids as text[])) and exists (select 1 from build_file);

delete from core.claim
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.claim_line
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.claim_chain
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.drug_fill
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.member
where source = :source and member_id in (select touched_member.member_id from touched_member);
