-- Takes a source out of core, to be built afresh.
delete from core.claim where source = :source;
delete from core.claim_line where source = :source;
delete from core.claim_chain where source = :source;
delete from core.drug_fill where source = :source;
delete from core.member where source = :source;
delete from core.member_year where source = :source;
delete from core.resend where source = :source;
delete from core.description where source = :source;
