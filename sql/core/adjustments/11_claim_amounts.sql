-- Where a mapping's claim_amounts says that each line repeats the claim's payment, it counts once: as last sent, on the
-- first line that has it. So do the allowed and charged amounts, if they are repeated too. Late charges come on top.
-- Lines that were sent together with different amounts cannot be repeats, and add up.
create temporary table claim_amount on commit drop as
select
    claim_key,
    known_on,
    action = 'late charge' as is_late_charge,
    (array_agg(
        hash_record_extended(row(line_number, service, revenue_center), 0)
        order by paid_amount != 0 desc nulls last, seq desc, line_number asc, service asc, revenue_center asc
    ))[1] as paid_line,
    min(allowed_amount) = max(allowed_amount) as repeats_allowed,
    min(charge_amount) = max(charge_amount) as repeats_charge
from stated_line
where
    (select bool_or(cardinality(file.claim_amounts) > 0) from build_file as file)
    and has_claim_amounts
group by claim_key, known_on, action = 'late charge'
having count(*) > 1 and (min(nullif(paid_amount, 0)) = max(nullif(paid_amount, 0)) or min(seq) < max(seq));
analyze claim_amount;

create temporary view live_line as
select
    line.claim_key, line.known_on, line.dated_on, line.file_id, line.sent_digest, line.claim_id, line.member_id,
    line.line_number, line.action,
    case when other.is_repeat then 0.00 else line.paid_amount end as paid_amount,
    case when other.is_repeat and whole.repeats_allowed then 0.00 else line.allowed_amount end as allowed_amount,
    case when other.is_repeat and whole.repeats_charge then 0.00 else line.charge_amount end as charge_amount,
    :description
from stated_line as line
left join claim_amount as whole
    on
        (line.claim_key, line.known_on, line.action = 'late charge')
        = (whole.claim_key, whole.known_on, whole.is_late_charge)
cross join lateral ( -- noqa: ST05
    select
        whole.paid_line is not null
        and whole.paid_line != hash_record_extended(row(line.line_number, line.service, line.revenue_center), 0)
            as is_repeat
) as other;
