-- A claim is its payer's, its id and its member. One id under two members, or two payers, is two claims.
-- A row that names no payer belongs to the first payer that used the id for that member.
create temporary table later_payer on commit drop as
with payer as (
    select
        claim_id, member_id, data_source,
        row_number() over (partition by claim_id, member_id order by min(known_on), min(precedence), data_source) as nth
    from line_to_build
    where data_source is not null and (select min(line.data_source) < max(line.data_source) from line_to_build as line)
    group by claim_id, member_id, data_source
)

select claim_id, member_id, data_source from payer
where nth > 1;
analyze later_payer;

-- A denied line pays nothing, nor does a claim with frequency code 0.
create temporary view identified as
select
    line.*,
    core.claim_key(line.claim_id, line.member_id, later_payer.data_source, line.is_fill) as claim_key,
    core.provider(line.claim_type, line.facility_npi, line.billing_npi, line.rendering_npi) as provider_id,
    case when line.is_denied or line.frequency = '0' then 0 else line.paid_amount end as amount
from line_to_build as line
left join later_payer
    on
        (line.claim_id, line.member_id, line.data_source)
        = (later_payer.claim_id, later_payer.member_id, later_payer.data_source);
