-- One row for each claim that the changed files can alter: those in them or rejected from them, and those that
-- a new full resend lacks. A live claim that a new delivery repeats cell for cell is not altered.
select arrived.claim_id from arrived
where
    not exists (
        select 1 from core.plan_last_sent as earlier
        where
            :is_newest
            and (earlier.claim_id, earlier.digest) = (arrived.claim_id, arrived.digest)
            and earlier.known_on < arrived.known_on
    )
union
select claim_id from raw.medical_claim
where not :is_newest and file_id = any(cast(:file_ids as integer[]))
union
select unit collate "C" from ledger.rejected_row
where file_id = any(cast(:file_ids as integer[])) and unit is not null
union
select claim.claim_id from core.claim as claim
inner join core.plan_resend as resend
    on
        (claim.replaced_on is null or claim.replaced_on >= resend.delivered_on)
        and claim.from_date >= resend.first_start
        and claim.to_date between resend.first_end and resend.last_end
where
    claim.source = :source
    and resend.delivered_on = any(cast(:new_resends as date[]))
    and not exists (
        select 1 from arrived
        where arrived.claim_id = claim.claim_id and arrived.delivered_on = resend.delivered_on
    );
