-- Only the claims and members that new files can alter are taken out of core and built again.
create temporary table arrived on commit drop as
select claim_id, delivered_on, bit_xor(row_digest) as digest, count(*) = count(distinct row_digest) as has_no_twins
from new_line
group by claim_id, delivered_on;
analyze arrived;

-- The claims in those files, but for one that the newest delivery repeats cell for cell; and those that a new full
-- resend may lack.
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

-- Claims that bear on each other are built together: those that name each other, and all those of a member with a
-- reversal or a move to another kind of hospital.
create temporary table kin on commit drop as
with adjusting as (
    select distinct
        claim_id,
        original_claim_id,
        case when paid_amount < 0 or core.setting_of(core.discharged_to(disposition)) is not null then member_id end
            as member_id
    from delivered_line
    where
        original_claim_id != claim_id or paid_amount < 0 or core.setting_of(core.discharged_to(disposition)) is not null
),

pair as (
    select claim_id as one, original_claim_id as other from adjusting
    where original_claim_id != claim_id
    union
    select claim_id, 'member ' || member_id from delivered_line
    where member_id in (select adjusting.member_id from adjusting)
)

select one, other from pair
union all
select other, one from pair;
create index on kin (one);
analyze kin;

insert into touched_claim
with recursive reached (claim_id) as (
    select other from kin
    where one in (select touched_claim.claim_id from touched_claim)
    union
    select unnest(array(select kin.other from kin where kin.one = reached.claim_id)) from reached
)

select claim_id from reached
except
select claim_id from touched_claim;
analyze touched_claim;

create temporary table line_to_build on commit drop as
select * from delivered_line
where claim_id in (select touched_claim.claim_id from touched_claim);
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
where source = :source and member_id in (select touched_member.member_id from touched_member);

delete from core.claim
where source = :source and claim_id in (select touched_claim.claim_id from touched_claim);
delete from core.claim_line
where source = :source and claim_id in (select touched_claim.claim_id from touched_claim);
delete from core.claim_chain
where source = :source and claim_id in (select touched_claim.claim_id from touched_claim);
delete from core.drug_fill
where source = :source and claim_id in (select touched_claim.claim_id from touched_claim);
delete from core.member
where source = :source and member_id in (select touched_member.member_id from touched_member);
