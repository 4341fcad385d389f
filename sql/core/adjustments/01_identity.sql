-- A claim is its payer's, its id and its member. One id under two members, or two payers, is two claims.
-- A row that names no payer belongs to the first payer that used the id for that member.
create temporary table later_payer on commit drop as
with payer as (
    select
        claim_id, member_id, sender,
        row_number() over (partition by claim_id, member_id order by min(known_on), min(precedence), sender) as nth
    from line_to_build
    where sender is not null and (select min(line.sender) < max(line.sender) from line_to_build as line)
    group by claim_id, member_id, sender
)

select claim_id, member_id, sender from payer
where nth > 1;
analyze later_payer;

-- Refills often share their prescription's number, so each day's fill is a claim of its own.
-- A denied line pays nothing, nor does a claim with frequency code 0; but either can reverse a payment.
create temporary view identified as
select
    line.*,
    core.claim_key(
        line.claim_id || coalesce(case when line.is_fill then ' ' || (line.from_date - date '2000-01-01') end, ''),
        line.member_id, later_payer.sender, line.is_fill
    ) as claim_key,
    core.provider(line.claim_type, line.facility_npi, line.billing_npi, line.rendering_npi) as provider_id,
    case when line.is_unpaid then least(line.paid_amount, 0) else line.paid_amount end as amount
from line_to_build as line
left join later_payer
    on (line.claim_id, line.member_id, line.sender) = (later_payer.claim_id, later_payer.member_id, later_payer.sender);
