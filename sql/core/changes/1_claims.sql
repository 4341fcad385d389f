-- Only the claims and members that new files can alter are taken out of core and built again.
create temporary table arrived on commit drop as
select claim_id, delivered_on, bit_xor(row_digest) as digest, count(*) = count(distinct row_digest) as has_no_twins
from new_line
group by claim_id, delivered_on;
analyze arrived;

-- The claims in those files, but for one that the newest delivery repeats cell for cell; and those that a new full
-- resend may lack.
set local enable_nestloop = on; -- core has statistics, and an index of claims
create temporary table touched_claim on commit drop as
select claim_id from arrived
where
    not exists (
        select 1 from core.claim_or_fill as built
        where
            :is_newest and built.source = :source
            and arrived.has_no_twins and built.replaced_on is null and built.known_on < arrived.delivered_on
            and (built.claim_id, built.sent_digest) = (arrived.claim_id, arrived.digest)
    )
union
select built.claim_id from core.claim_or_fill as built
inner join core.resend as resend on (built.source, built.kind = 'fills') = (resend.source, resend.is_fill)
where
    resend.source = :source
    and resend.delivered_on in (select arrived.delivered_on from arrived)
    and (built.sent_digest is null or built.to_date between resend.first_end and resend.last_end)
    and not exists (
        select 1 from arrived
        where
            (arrived.claim_id, arrived.digest, arrived.delivered_on)
            = (built.claim_id, built.sent_digest, resend.delivered_on)
    );
analyze touched_claim;
set local enable_nestloop = off;

select array(select touched_claim.claim_id from touched_claim);
