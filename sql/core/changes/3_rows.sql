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

create temporary view claim_built as
select * from core.claim
where source = :source and claim_id = any(cast(:ids as text[])) and exists (select 1 from build_file);

create temporary view version_built as
select * from core.claim_or_fill
where source = :source and claim_id = any(cast(:ids as text[])) and exists (select 1 from build_file);

create temporary view member_built as
select * from core.member
where source = :source and member_id = any(array(select touched_member.member_id from touched_member));

create temporary table old_version on commit drop as select * from version_built;
create temporary table old_member on commit drop as select * from member_built;

create temporary view claim_change as
select -1 as change, * from old_version
union all
select 1, * from version_built;

create temporary view member_change as
select sum(change) as change, member_id, known_on, replaced_on, death_date, enrolment
from (
    select -1 as change, * from old_member
    union all
    select 1, * from member_built
) as either
group by member_id, known_on, replaced_on, death_date, enrolment, fingerprint
having sum(change) != 0;

delete from core.claim
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.claim_line
where
    source = :source and claim_id = any(cast(:ids as text[]))
    and member_id = any(array(select distinct old_version.member_id from old_version));
delete from core.claim_chain
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.drug_fill
where source = :source and claim_id = any(cast(:ids as text[]));
delete from core.member
where source = :source and member_id = any(array(select touched_member.member_id from touched_member));
delete from core.build_count
where source = :source;
