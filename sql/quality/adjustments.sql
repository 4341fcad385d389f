-- One row for each new delivery and each kind of claim in it that was read in a way that someone should know of.
with noted as (
    select naming.delivered_on, 'corrections that name no claim of theirs' as check_name
    from naming
    where
        (naming.named_id != naming.claim_id or naming.member_id is null)
        and not exists (select 1 from chain where chain.claim_key = naming.claim_key)
    union all
    select file.delivered_on, 'claims that take back more than was paid'
    from statement inner join build_file as file on statement.file_id = file.file_id
    where statement.paid_amount < 0
    union all
    select file.delivered_on, 'admissions taken as denied, which make no stay'
    from statement inner join build_file as file on statement.file_id = file.file_id
    where statement.is_denied and statement.claim_type = 'inpatient'
    union all
    select delivered_on, 'denied claims whose amounts count as zero' from sent
    where is_paid_though_denied
),

delivery as (
    select delivered_on, count(*) as claims from sent
    where is_new
    group by delivered_on
)

select delivery.delivered_on, noted.check_name, count(*) as observed, delivery.claims as rows_checked
from noted
inner join delivery on coalesce(noted.delivered_on, 'infinity') = coalesce(delivery.delivered_on, 'infinity')
group by delivery.delivered_on, noted.check_name, delivery.claims;
