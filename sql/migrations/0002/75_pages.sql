-- The page of one claim or member must not read all the others.
create index on core.claim (claim_id);
create index on core.claim (member_id);
create index on core.claim_line (claim_id);
create index on core.drug_fill (member_id);
