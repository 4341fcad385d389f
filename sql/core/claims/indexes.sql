-- A night finds the earlier rows of the claims that it changes. Made after the first load, which they would slow.
create index if not exists medical_claim_claim_id_idx on raw.medical_claim (claim_id);
create index if not exists pharmacy_claim_claim_id_idx on raw.pharmacy_claim (claim_id);
