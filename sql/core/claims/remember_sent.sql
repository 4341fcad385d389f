-- Notes how each rebuilt claim was last sent, if it is live and plain, so that a repeat of it can be passed over.
insert into core.plan_last_sent (claim_id, known_on, digest)
select distinct on (sent.claim_id) sent.claim_id, sent.known_on, sent.digest
from sent
inner join core.claim as claim
    on claim.source = :source and sent.claim_id = claim.claim_id and claim.replaced_on is null
where
    not exists (
        select 1 from tangled
        where tangled.claim_id = sent.claim_id
    )
order by sent.claim_id asc, sent.known_on desc;
