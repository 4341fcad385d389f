-- One row for each two claims of which one has ever named the other, both ways round.
with link as (
    select claim_id, original_claim_id as other from raw.medical_claim
    where original_claim_id != claim_id
    union
    select unit collate "C", link collate "C" from ledger.rejected_row
    where link != unit
)

select claim_id, other from link
union
select other, claim_id from link;
