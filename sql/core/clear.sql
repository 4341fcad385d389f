-- Takes a source out of core, to be built afresh.
delete from core.claim where source = :source;
delete from core.claim_line where source = :source;
delete from core.claim_chain where source = :source;
delete from core.drug_fill where source = :source;
delete from core.member where source = :source;
delete from core.member_year where source = :source;
delete from core.adjustment where source = :source;
delete from core.daily_count where source = :source;
delete from core.build_shard where source = :source;
delete from core.build_count where source = :source;
delete from core.resend where source = :source;
delete from core.description where source = :source;
delete from core.build where source = :source;
-- A member who is in no file any more still has scores to end.
update core.news set build_number = (select nextval('core.build_number')), days = '{}' where source = :source;
