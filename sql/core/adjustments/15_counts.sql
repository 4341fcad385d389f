-- A claim that was adjusted or named may have no version by which to find it.
insert into core.adjustment (source, claim_id, member_id)
select :source, claim.claim_id, claim.member_id
from (
    select claim_id, member_id from adjusted
    union
    select claim_id, member_id from linked_row
) as claim
where
    not exists (
        select 1 from core.adjustment as noted
        where (noted.source, noted.claim_id, noted.member_id) = (:source, claim.claim_id, claim.member_id)
    );

-- What the checks need of these claims, in counts that add up over shards.
insert into core.build_count (source, kind, counts)
with priced as (
    select
        delivered_on, sender, claim_type, has_claim_amounts,
        is_plain and has_unlike_lines and not is_fill and not is_line_priced as shows_pricing,
        count(*) as claims,
        count(nullif(repeats, 0)) as repeating,
        sum(repeats) as repeats,
        count(*) filter (where amounts_differ) as differing,
        count(*) filter (where is_paid_though_denied) as paid_though_denied
    from sent
    where is_new
    group by delivered_on, sender, claim_type, has_claim_amounts, shows_pricing
),

sent_again as (
    select
        delivered_on, row_kind, action, is_new, paid_amount,
        lag(paid_amount) over same_line as paid_before,
        file_id = lag(file_id) over same_line as is_in_same_file
    from submitted
    where action in ('original', 'replacement') and paid_amount != 0
    window same_line as (partition by claim_key, line_number, service order by seq, record)
),

changed as (
    select
        delivered_on, row_kind, count(*) as lines,
        count(*) filter (where action = 'original' and paid_amount <= paid_before / 3) as small,
        count(*) filter (where action = 'original' and paid_amount <= paid_before / 3 and is_in_same_file)
            as small_in_file,
        count(*) filter (where action = 'replacement' and paid_amount >= paid_before * 2 / 3) as whole
    from sent_again
    where is_new and paid_amount > 0 and paid_before > 0 and (paid_amount != paid_before or action = 'replacement')
    group by delivered_on, row_kind
),

noted as (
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

warning as (
    select delivered_on, check_name, count(*) as claims from noted
    group by delivered_on, check_name
),

-- Claims that a full resend lacks, and that no other has ended.
unexplained as (
    select claim_key, known_on from lacked
    except
    select claim_key, ended_on from ending
)

select :source, 'sent', to_jsonb(priced) from priced
union all
select :source, 'sent again', to_jsonb(changed) from changed
union all
select :source, 'warning', to_jsonb(warning) from warning
union all
select :source, 'lacked', to_jsonb(unexplained) from unexplained;
