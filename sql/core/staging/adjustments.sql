-- Notes the rows that bear on other claims, so that a later build finds them without reading every row.
insert into core.adjustment (source, claim_id, member_id, original_claim_id, binds_member)
select distinct :source, claim_id, member_id, nullif(original_claim_id, claim_id), binds_member from :lines
where original_claim_id != claim_id or binds_member;
